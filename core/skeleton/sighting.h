#pragma once

// What the pose networks see. The module that holds them shares it, so it names nothing but the standard library.

#include <array>
#include <cmath>
#include <cstdint>

namespace kinelens {

/// A square of a picture. Like all places here it is in lengths of the picture's long side, from its top left.
struct Patch {
    float x = 0; ///< Of its centre.
    float y = 0;
    float side = 0;
    float turn = 0; ///< Clockwise, in radians.
};

/// One person in one frame, with the joints of the layout mediapipe-33.
struct Sighting {
    static constexpr int jointCount = 33;
    static constexpr int nose = 0, ears = 7, shoulders = 11, hips = 23,
                         knees = 25; // the left one, with the right after it

    std::int32_t frame = 0;                                ///< Among the video's steady frames.
    float score = 0;                                       ///< That there is a person at all.
    Patch body;                                            ///< Where to look for them in the frames next to this.
    std::array<std::array<float, 3>, jointCount> joints{}; ///< The depth is from the hips, away from the camera.
    std::array<float, jointCount> visibility{};
    std::array<float, 6> clothes{}; ///< The mean colours of the trunk and of the thighs, from 0 to 1.
};

/// The mean distance of some pairs of joints, by default the limbs'. Left and right may be the other way round in a
/// second look at one body, so each pair counts by its middle.
inline float distanceBetween(const Sighting& one, const Sighting& other,
                             std::initializer_list<int> pairs = {Sighting::shoulders, Sighting::shoulders + 2,
                                                                 Sighting::hips, Sighting::knees}) {
    float sum = 0;
    for (const int left : pairs) {
        const auto apart = [&](std::size_t axis) {
            return one.joints.at(left).at(axis) + one.joints.at(left + 1).at(axis) - other.joints.at(left).at(axis) -
                   other.joints.at(left + 1).at(axis);
        };
        sum += std::hypot(apart(0), apart(1)) / 2;
    }
    return sum / static_cast<float>(pairs.size());
}

} // namespace kinelens
