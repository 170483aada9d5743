#pragma once

#include "core/events/events.h"

namespace kinelens {

struct EventSummary {
    std::int64_t earliest;
    std::int64_t latest;
    std::uint16_t largestX;
    std::uint16_t largestY;
    std::int64_t on;
};

/// Of an even number of events.
EventSummary summaryOf(std::span<const Event> events);

} // namespace kinelens
