#pragma once

#include <cstdint>
#include <vector>

namespace kinelens {

/// What a model attended to in one stream, as weights from 0 to 1 over time and over the stream's parts.
struct Explanation {
    std::vector<float> frames; ///< One for each frame of the stream. NaN where the model did not look.
    std::vector<float> parts;  ///< For skeletons, people x joints. NaN likewise.
};

} // namespace kinelens
