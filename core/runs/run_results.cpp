#include "core/runs/run_results.h"

#include "core/result.h"
#include "core/runs/class_folding.h"
#include "core/text.h"

#include <cmath>
#include <ranges>

namespace kinelens {
namespace {

/// The denominator of the softmax, with the largest logit taken out.
float softmaxTotal(std::span<const float> logits, float largest) {
    float total = 0;
    for (const float logit : logits)
        total += std::exp(logit - largest);
    return total;
}

} // namespace

std::vector<float> softmax(std::span<const float> logits) {
    const float largest = std::ranges::max(logits), total = softmaxTotal(logits, largest);
    return {std::from_range,
            logits | std::views::transform([&](float logit) { return std::exp(logit - largest) / total; })};
}

QList<Guess> topGuesses(std::span<const float> logits, const QList<ActionClass>& classes, qsizetype count) {
    const std::vector<float> probabilities = softmax(logits);
    QList<Guess> guesses;
    for (qsizetype index = 0; index < classes.size(); ++index)
        guesses << Guess{.actionClass = classes[index], .probability = probabilities[index]};
    std::ranges::stable_sort(guesses, std::greater<>(), &Guess::probability);
    return guesses.mid(0, count);
}

RunResults::RunResults(RunRecord record, Scores scores, const Catalog& now)
    : record_(std::move(record)), scores_(std::move(scores)) {
    if (record_.classes.isEmpty() || scores_.logits.shape().at(1) != record_.classes.size())
        fail(u"The run is damaged: its scores do not match its classes."_s);
    ClassFolding(record_.classes, now).apply(record_, scores_);
    answers_.reserve(scores_.clips.size());
    for (qsizetype row = 0; row < scores_.clips.size(); ++row) {
        const auto logits = scores_.logits.row(row);
        const auto best = std::ranges::max_element(logits);
        answers_.insert(
            scores_.clips.at(row),
            {.row = row, .predicted = best - logits.begin(), .confidence = 1 / softmaxTotal(logits, *best)});
    }
    for (const auto [index, sample] : std::views::enumerate(std::as_const(record_.samples)))
        if (const auto found = answers_.find(sample.clip); found != answers_.end()) {
            found->part = sample.part;
            if (sample.part == Part::Test) tested_.emplace_back(index, found->predicted);
        }
}

const RunResults::Answer* RunResults::answer(const QString& clipId) const {
    const auto found = answers_.constFind(clipId);
    return found == answers_.cend() ? nullptr : &*found;
}

QList<Guess> RunResults::guesses(const Answer& answer) const {
    return topGuesses(scores_.logits.row(answer.row), record_.classes);
}

} // namespace kinelens
