#pragma once

#include "models/engine/engine.h"

namespace kinelens::engine {

/// The samples of one epoch, in order. Balanced, the classes take turns, so that each fills the same share.
std::vector<Draw> drawEpoch(const std::vector<std::int64_t>& labels, bool balanced, std::uint64_t seed,
                            std::int64_t epoch);

/// The learning rate after `progress` epochs, a part of one included.
double rateAt(const Schedule& schedule, double progress);

} // namespace kinelens::engine
