#include "models/engine/training/sampling.h"

#include "core/base/random.h"

#include <algorithm>

namespace kinelens::engine {

std::vector<Draw> drawEpoch(const std::vector<std::int64_t>& labels, bool balanced, std::uint64_t seed,
                            std::int64_t epoch) {
    Random random{seed, static_cast<std::uint64_t>(epoch)};
    std::map<std::int64_t, std::vector<std::size_t>> groups;
    for (std::size_t sample = 0; sample < labels.size(); ++sample)
        groups[balanced ? labels[sample] : 0].push_back(sample);
    for (auto& [label, samples] : groups)
        random.shuffle(samples);

    std::vector<Draw> draws;
    for (std::size_t turn = 0; draws.size() < labels.size(); ++turn)
        for (const auto& [label, samples] : groups)
            draws.push_back({.sample = samples[turn % samples.size()], .seed = random.next()});
    random.shuffle(draws);
    draws.resize(labels.size());
    return draws;
}

double rateAt(const Schedule& schedule, double progress) {
    const auto epochs = static_cast<double>(schedule.epochs);
    const double warmup = std::min(static_cast<double>(schedule.warmupEpochs), epochs / 2);
    if (progress < warmup) return schedule.rate * progress / warmup;
    if (schedule.dropEpochs.empty())
        return schedule.rate * (1 + std::cos(std::numbers::pi * (progress - warmup) / (epochs - warmup))) / 2;
    const auto drops = std::ranges::count_if(
        schedule.dropEpochs, [&](std::int64_t epoch) { return progress >= static_cast<double>(epoch); });
    return schedule.rate * std::pow(0.1, drops);
}

} // namespace kinelens::engine
