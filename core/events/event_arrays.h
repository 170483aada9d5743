#pragma once

#include "core/base/array.h"
#include "core/events/events.h"

// Events, triggers and pictures as they are stored.

namespace kinelens {

/// Under the names t, x, y and p.
NamedArrays columnsOf(std::span<const Event> events);
/// A row of time, channel and whether it rises, for each.
Array tableOf(std::span<const Trigger> triggers);
/// 1 x height x width x 1 or 3.
Array rowOf(const QImage& frame);

} // namespace kinelens
