#include "models/engine/training/loader.h"

#include "models/engine/training/sampling.h"

namespace kinelens::engine {

Loader::Loader(const TrainingPlan& plan, at::Device device) : plan_(plan), device_(device) {
    if (plan.labels.empty()) throw Error("There are no samples to train on.");
    if (plan.team != nullptr && batchSize() < plan.team->size())
        throw Error("A batch of " + std::to_string(batchSize()) + " cannot be divided among " +
                    std::to_string(plan.team->size()) + " ranks. Start fewer, or a run with a larger batch.");
}

std::int64_t Loader::loadsPerStep() const {
    if (plan_.atOnce == 0) return 1;
    const std::int64_t share = shareOf(batchSize(), plan_.team).second;
    // Unless that is asked for, no clip goes alone, which some norms cannot take.
    return plan_.atOnce == 1 ? share : std::max<std::int64_t>(1, std::min((share - 1) / plan_.atOnce + 1, share / 2));
}

std::vector<Draw> Loader::drawsOf(std::int64_t index) {
    const std::int64_t loads = loadsPerStep(), step = index / loads, load = index % loads;
    if (const std::int64_t epoch = step / stepsPerEpoch(); std::exchange(drawnEpoch_, epoch) != epoch)
        epoch_ = drawEpoch(plan_.labels, plan_.balanceClasses, plan_.seed, epoch);
    const auto [first, count] = shareOf(batchSize(), plan_.team);
    const auto own = epoch_.begin() + step % stepsPerEpoch() * batchSize() + first;
    return {own + count * load / loads, own + count * (load + 1) / loads};
}

Load Loader::collate(std::vector<Draw> draws) const {
    const at::DeviceGuard ours(device_); // pinning would otherwise take memory on the first GPU
    const bool pinned = device_.is_cuda();
    std::vector<std::int64_t> classes;
    classes.reserve(draws.size());
    for (const Draw& draw : draws)
        classes.push_back(plan_.labels[draw.sample]);
    Load load{.inputs = toTensors(plan_.batches(draws), pinned),
              .labels = toTensor(Array({std::ssize(classes)}, classes), pinned)};
    if (plan_.teacher != nullptr) load.teacherInputs = toTensors(plan_.teacherBatches(draws), pinned);
    load.draws = std::move(draws);
    return load;
}

Load Loader::take(std::int64_t index) {
    if (std::exchange(next_, index + 1) != index) ahead_.clear();
    const std::int64_t left = plan_.schedule.epochs * stepsPerEpoch() * loadsPerStep() - index;
    while (ahead_.empty() || std::ssize(ahead_) < std::min<std::int64_t>(plan_.loaders + 1, left))
        ahead_.push_back(std::async(plan_.loaders > 0 ? std::launch::async : std::launch::deferred, &Loader::collate,
                                    this, drawsOf(index + std::ssize(ahead_))));
    std::future<Load> first = std::move(ahead_.front());
    ahead_.pop_front();
    Load load = first.get();
    return {.draws = std::move(load.draws),
            .inputs = movedTo(device_, std::move(load.inputs)),
            .teacherInputs = movedTo(device_, std::move(load.teacherInputs)),
            .labels = load.labels.to(device_, /*non_blocking=*/true)};
}

} // namespace kinelens::engine
