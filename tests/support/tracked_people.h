#pragma once

#include "core/skeleton/sighting.h"

#include <vector>

namespace kinelens::testing {

/// A synthetic upright figure, a fifth of the picture high, with its hips at a place.
inline Sighting figureAt(int frame, float x, float y = 0.4F, float shade = 0.5F) {
    Sighting figure{.frame = frame, .score = 1, .body = {x, y, 0.3F}};
    for (int joint = 0; joint < Sighting::jointCount; ++joint) {
        const float down = joint < Sighting::shoulders ? -0.1F
                           : joint < Sighting::hips ? -0.07F + 0.006F * static_cast<float>(joint - Sighting::shoulders)
                                                    : 0.012F * static_cast<float>(joint - Sighting::hips);
        figure.joints.at(joint) = {x + (joint % 2 == 1 ? 0.02F : -0.02F), y + down, 0};
    }
    figure.visibility.fill(1);
    figure.clothes.fill(shade);
    return figure;
}

/// At 25 frames a second.
inline std::vector<std::int64_t> evenTimes(int frames) {
    std::vector<std::int64_t> times(frames);
    for (int frame = 0; frame < frames; ++frame)
        times[frame] = std::int64_t{40'000} * frame;
    return times;
}

} // namespace kinelens::testing
