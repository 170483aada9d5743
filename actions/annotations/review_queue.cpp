#include "actions/annotations/review_queue.h"

#include "actions/findings/faults.h"
#include "actions/predict.h"
#include "core/store/clip_store.h"

namespace kinelens {
namespace {

/// Each pick lowers the worth of those whose features are like its own.
void spreadOut(QList<QueuedClip>& queue, const Scores& scores) {
    constexpr qsizetype mostCandidates = 2000, mostPicks = 200;
    const qsizetype count = std::min(queue.size(), mostCandidates);
    if (scores.features.shape().size() < 2 || count == 0) return;
    QHash<QString, qsizetype> rows;
    for (const QString& clip : scores.clips)
        rows.insert(clip, rows.size());
    struct Candidate {
        QueuedClip clip;
        std::vector<float> features;
        double novelty = 1;
    };
    std::vector<Candidate> all;
    std::vector<float> mean(scores.features.shape()[1]);
    for (const QueuedClip& clip : queue.first(count)) {
        all.push_back({clip, {std::from_range, scores.features.row(rows.value(clip.id))}});
        std::ranges::transform(mean, all.back().features, mean.begin(),
                               [&](float sum, float value) { return sum + value / static_cast<float>(count); });
    }
    const auto dot = [](const Candidate& one, const Candidate& other) {
        return std::transform_reduce(one.features.begin(), one.features.end(), other.features.begin(), 0.0F);
    };
    for (Candidate& candidate : all) {
        std::ranges::transform(candidate.features, mean, candidate.features.begin(), std::minus());
        const float length = std::sqrt(dot(candidate, candidate)) + 1e-12F;
        std::ranges::transform(candidate.features, candidate.features.begin(),
                               [&](float value) { return value / length; });
    }
    for (auto next = all.begin(); next != all.begin() + std::min(count, mostPicks); ++next) {
        const auto best = std::ranges::max_element(next, all.end(), {},
                                                   [](const Candidate& one) { return one.clip.doubt * one.novelty; });
        std::rotate(next, best, best + 1);
        for (Candidate& later : std::span(next + 1, all.end()))
            later.novelty = std::min<double>(later.novelty, 1 - dot(*next, later));
    }
    std::ranges::transform(all, queue.begin(), &Candidate::clip);
}

QList<QueuedClip> byProposals(const Catalog& catalog, const QString& runName) {
    QList<QueuedClip> queue;
    for (const Clip& clip : catalog.clips()) {
        double least = 2;
        for (const Interval& interval : clip.intervals)
            if (interval.isProposal && interval.model == runName) least = std::min(least, interval.score.value_or(0));
        if (least <= 1) queue << QueuedClip{clip.id, 1 - least};
    }
    std::ranges::stable_sort(queue, std::greater(), &QueuedClip::doubt);
    return queue;
}

/// Copies with two labels, then tracking three times as bad as is usual.
QList<QueuedClip> faultyAmong(const Project& project, const QList<const Clip*>& clips, JobContext& job) {
    QList<QueuedClip> faulty, tracked;
    for (const auto& [one, other] : copiesAmong(clips))
        if (one->label != other->label) faulty << QueuedClip{one->id, 1} << QueuedClip{other->id, 1};
    const auto all = trackingOf(project, clips, job);
    for (const auto [clip, tracking] : std::views::zip(clips, all))
        if (tracking) tracked << QueuedClip{clip->id, std::min(1.0F, tracking->faults())};
    std::ranges::stable_sort(tracked, std::greater(), &QueuedClip::doubt);
    const double least = std::max(0.1, 3 * tracked.value(tracked.size() / 2).doubt);
    tracked.removeIf([&](const QueuedClip& clip) { return clip.doubt < least; });
    return faulty + tracked;
}

} // namespace

QList<QueuedClip> reviewQueue(const Project& project, const QString& runName, JobContext& job) {
    const StoredRun run = StoredRun::getFinished(project, runName);
    const Catalog catalog = loadCatalog(project);
    const RunRecord record = run.record();
    if (record.isOfIntervals()) return byProposals(catalog, runName);
    QSet<QString> tested;
    for (const RunSample& sample : record.samples)
        if (sample.part == Part::Test) tested << sample.clip;
    QList<QueuedClip> unlabelled, disputed;
    for (const auto& [id, guesses] : predictClips(project, runName, job).predictions) {
        if (tested.contains(id) || catalog.indexOf(id) < 0) continue;
        if (const QString& label = catalog.clip(id).label; label.isEmpty())
            unlabelled << QueuedClip{id, 1.0 - guesses.first().probability + guesses.value(1).probability};
        else if (label != guesses.first().actionClass.id)
            disputed << QueuedClip{id, guesses.first().probability};
    }
    for (QList<QueuedClip>* part : {&unlabelled, &disputed})
        std::ranges::stable_sort(*part, std::greater(), &QueuedClip::doubt);
    spreadOut(unlabelled, run.scores(true));

    QList<const Clip*> trained;
    for (const Clip& clip : catalog.clips())
        if (!clip.label.isEmpty() && !tested.contains(clip.id)) trained << &clip;
    QList<QueuedClip> suspects;
    if (const auto outOfFold = outOfFoldResults(project, runName, catalog))
        for (const auto& [clip, belief, best] : suspectsAmong(trained, *outOfFold))
            if (best.actionClass.id != clip->label) suspects << QueuedClip{clip->id, 1 - belief};
    QList<QueuedClip> queue = unlabelled + suspects + disputed + faultyAmong(project, trained, job);
    QSet<QString> seen;
    queue.removeIf(
        [&](const QueuedClip& clip) { return seen.contains(clip.id) || seen.insert(clip.id) == seen.end(); });
    return queue;
}

} // namespace kinelens
