#pragma once

#include "core/skeleton/skeletons.h"
#include "core/streams/stream.h"

namespace kinelens {

/// What an event camera of 128 x 128 pixels would make of a synthetic performance at 30 frames a second, with its
/// background noise and two hot pixels.
Recording filmEvents(const Skeletons& performance, std::uint64_t seed);

} // namespace kinelens
