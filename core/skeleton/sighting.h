#pragma once

// What the pose networks see. The module that holds them shares it, so it names nothing but the standard library.

#include <array>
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
    static constexpr int nose = 0, shoulders = 11, hips = 23, knees = 25; // the left one, with the right after it

    std::int32_t frame = 0;                                ///< Among the video's steady frames.
    float score = 0;                                       ///< That there is a person at all.
    Patch body;                                            ///< Where to look for them in the frames next to this.
    std::array<std::array<float, 3>, jointCount> joints{}; ///< The depth is from the hips, away from the camera.
    std::array<float, jointCount> visibility{};
    std::array<float, 6> clothes{}; ///< The mean colours of the trunk and of the thighs, from 0 to 1.
};

} // namespace kinelens
