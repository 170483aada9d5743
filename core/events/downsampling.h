#pragma once

#include "core/base/random.h"
#include "core/events/event_cube.h"

namespace kinelens {

/// How long a pixel, and the whole clip, are when a box's sides are compared.
struct BoxScale {
    std::array<float, 2> pixel{1, 1};
    float clip = cubeSide;
};

/// Pomerleau's non-uniform grid: while a box holds more than `limit` events, its longest side is cut at the median.
/// Returns one event of each box, drawn at random. Both the events and the result are in the order of their times.
std::vector<CubeEvent> downsample(std::span<const CubeEvent> events, qsizetype limit, BoxScale scale, Random& random);

} // namespace kinelens
