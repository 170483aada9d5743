#pragma once

#include "core/skeleton/skeletons.h"

namespace kinelens {

/// In the order of resources/datasets/synthetic.json.
enum class SyntheticAction : quint8 { Writing, Phone, Reading, Typing, Drinking, Waving, Clapping, StandingUp };

inline constexpr int syntheticActionCount = 8;

inline bool isLeftHanded(int subject) {
    return subject % 6 == 5;
}

/// A synthetic recording, as a depth camera would see it, at 30 frames a second. Each subject has their own size and
/// habits, and the same arguments always give the same recording.
Skeletons perform(SyntheticAction action, int subject, int take);

} // namespace kinelens
