#pragma once

#include "models/engine/engine.h"
#include "models/engine/tensors.h"

#include <deque>
#include <future>

namespace kinelens::engine {

/// What goes through the network at once.
struct Load {
    std::vector<Draw> draws;
    NamedTensors inputs;
    NamedTensors teacherInputs;
    Tensor labels;
};

/// Deals a plan's samples into steps, this rank's share of each step into loads, and collates those ahead.
class Loader {
public:
    /// The plan must outlive it.
    Loader(const TrainingPlan& plan, at::Device device);

    std::int64_t batchSize() const { return std::min<std::int64_t>(plan_.batchSize, std::ssize(plan_.labels)); }
    /// What is left after the last full batch sits the epoch out: a tiny batch would upset the norms.
    std::int64_t stepsPerEpoch() const { return std::ssize(plan_.labels) / batchSize(); }
    std::int64_t loadsPerStep() const;

    /// On the device. Loads count from 0 across steps, and any can be asked for.
    Load take(std::int64_t index);

private:
    std::vector<Draw> drawsOf(std::int64_t index);
    Load collate(std::vector<Draw> draws) const;

    const TrainingPlan& plan_;
    at::Device device_;
    std::vector<Draw> epoch_;
    std::int64_t drawnEpoch_ = -1;
    std::int64_t next_ = 0;
    std::deque<std::future<Load>> ahead_; ///< From `next_` on. Last, so that its threads end first.
};

} // namespace kinelens::engine
