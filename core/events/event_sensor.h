#pragma once

#include "core/events/events.h"

namespace kinelens {

/// An ideal event camera that watches frames. A pixel fires whenever its level has moved by the threshold since its
/// last event, and levels are taken to change evenly from one frame to the next.
class EventSensor {
public:
    EventSensor(QSize size, float threshold) : size_(size), threshold_(threshold) {}

    /// The events since the frame before, in order. `levels` go row by row.
    Events see(std::span<const float> levels, std::int64_t timeUs);

private:
    QSize size_;
    float threshold_;
    std::vector<float> before_;
    std::vector<float> fired_; ///< Each pixel's level at its last event.
    std::int64_t beforeUs_ = 0;
};

} // namespace kinelens
