#pragma once

#include "models/engine/engine.h"

namespace kinelens::engine {

/// Makes LibTorch reuse large blocks. A step frees and asks for the same sizes again and again, and fresh pages from
/// the system cost a fault each.
void installAllocator();

/// Gives the unused blocks back to the system.
void releaseUnusedMemory();

/// Runs `work`, and throws Cancelled from its next large allocation once `stop` returns true. One batch can take
/// many seconds; nearly every operation in it allocates, forwards and backwards, so no network needs checks of its own.
/// LibTorch's errors become ours.
void runStoppable(const StopRequested& stop, const std::function<void()>& work);

} // namespace kinelens::engine
