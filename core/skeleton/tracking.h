#pragma once

#include "core/skeleton/skeletons.h"

namespace kinelens {

/// How well a tracker followed the person whom it saw most.
struct Tracking {
    float missing = 0; ///< The share of joints, over all frames.
    float stretch = 0; ///< How far bones' lengths stray from their medians, as a share of those.
    float jitterMm = 0;

    static Tracking of(const Skeletons& skeletons);

    /// Fast movement also jitters, so that is left out.
    float faults() const { return missing + stretch; }
};

/// The mean distance of some joints from midway between their places in the frames before and after, in metres.
float jitterOf(const Skeletons& skeletons, qsizetype person, std::span<const int> joints);

/// Those who show, as models take them: the chosen one, then in the stream's order, with those who are seldom seen
/// last.
std::vector<qsizetype> rankPeople(const Skeletons& skeletons);
std::vector<qsizetype> rankPeople(const std::vector<qsizetype>& framesSeen, qsizetype chosen);

/// The chosen one, or else the one who is in most frames.
qsizetype mainPersonOf(const Skeletons& skeletons);

} // namespace kinelens
