#include "actions/annotations/propose.h"

#include "actions/annotations/find_intervals.h"
#include "actions/predict.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"
#include "models/engine_loader.h"

#include <QUuid>

namespace kinelens {
namespace {

void proposeLabels(const Project& project, const QString& runName, const QList<const Clip*>& clips, Proposals& made,
                   JobContext& job, const Hardware& hardware) {
    QHash<QString, Guess> guesses;
    for (const Prediction& prediction : predictClips(project, runName, job, hardware).predictions)
        guesses[prediction.id] = prediction.guesses.first();
    project.database().write([&] {
        Changes changes;
        for (const Clip* clip : clips) {
            if (!guesses.contains(clip->id) || !currentState(project, {Topic::Label, clip->id}).state.isEmpty())
                continue;
            const auto& [actionClass, probability] = guesses[clip->id];
            const Change change{Topic::Proposal,
                                clip->id,
                                {},
                                {{u"label"_s, actionClass.id},
                                 {u"model"_s, runName},
                                 {u"score"_s, std::round(1000.0 * probability) / 1000}}};
            const std::optional<Edit> last = lastEdit(project, change);
            if (!last || last->origin != Origin::Person || last->before != change.state) changes << change;
        }
        made.clips = made.labels = changes.size();
        made.undoing = applyChanges(project, changes, Origin::Model);
    });
}

/// Returns how many are waiting.
qsizetype storeIntervals(const Project& project, const QString& clipId, const QString& runName, QList<Interval> found,
                         Changes& undoing) {
    Changes changes;
    QSet<QString> waiting;
    for (Interval& interval : found) {
        interval.id =
            QUuid::createUuidV5(QUuid(), clipId + QString::fromUtf8(QJsonDocument(interval.toJson()).toJson()))
                .toString(QUuid::WithoutBraces);
        const Change change = changeTo(clipId, interval);
        if (const std::optional<Edit> last = lastEdit(project, change); last && last->origin == Origin::Person)
            continue;
        changes << change;
        waiting << interval.id;
    }
    for (const Interval& old : loadIntervals(project, clipId))
        if (old.isProposal && old.model == runName && old.origin == Origin::Model && !waiting.contains(old.id))
            changes << Change{Topic::Interval, clipId, old.id};
    undoing = applyChanges(project, changes, Origin::Model) + undoing;
    return waiting.size();
}

void proposeIntervals(const Project& project, const StoredRun& run, const Catalog& catalog, QList<const Clip*> clips,
                      Proposals& made, JobContext& job, const Hardware& hardware) {
    const RunRecord record = run.record();
    QHash<QString, qint64> learnedToUs;
    for (const RunSample& sample : record.samples)
        if (sample.piece && sample.part != Part::Test)
            learnedToUs[sample.piece->clip] = std::max(learnedToUs.value(sample.piece->clip), sample.piece->endUs);
    loadEngine().setThreadCount(0);
    const IntervalFinder finder(project, run, catalog, hardware);
    // A take that is marked only for its first part gets proposals for the rest.
    clips.removeIf(
        [&](const Clip* clip) { return !finder.takes(*clip) || 10 * learnedToUs.value(clip->id) > 8 * clip->endUs(); });
    for (const Clip* clip : std::as_const(clips)) {
        job.report({.stage = u"Looking for actions"_s, .done = made.clips++, .total = clips.size()});
        QList<Interval> found = finder.find(*clip, job), truth = clip->intervals;
        found.removeIf([&](const Interval& one) { return one.beginUs < learnedToUs.value(clip->id); });
        truth.removeIf([&](const Interval& one) {
            return one.isProposal || one.isPoint() || one.label.isEmpty() ||
                   (!record.recipe.tier.isEmpty() && one.tier != record.recipe.tier);
        });
        // Intervals that came from a model would flatter it.
        const bool isIndependent = std::ranges::all_of(truth, &QString::isEmpty, &Interval::model);
        if (!truth.isEmpty() && isIndependent && !learnedToUs.contains(clip->id)) made.judged.add(found, truth);
        project.database().write(
            [&] { made.intervals += storeIntervals(project, clip->id, run.name(), found, made.undoing); });
    }
}

} // namespace

QString Proposals::summary() const {
    if (clips == 0) return u"There is nothing for the run to propose: it takes no clip that is still to be labelled."_s;
    if (labels > 0) return u"Proposed %1."_s.arg(counted(labels, u"label"_s));
    QString text = u"Proposed %1 in %2."_s.arg(counted(intervals, u"interval"_s), counted(clips, u"clip"_s));
    if (judged.wanted > 0)
        text +=
            u" Where people have marked %1, it proposes %2, of which %3 match: a segmental F1 of %4 at an overlap of 0.5."_s
                .arg(judged.wanted)
                .arg(judged.proposed)
                .arg(judged.found)
                .arg(judged.f1(), 0, 'f', 2);
    return text;
}

Proposals propose(const Project& project, const QString& runName, const QString& where, JobContext& job,
                  const Hardware& hardware) {
    const StoredRun run = StoredRun::getFinished(project, runName);
    const Catalog catalog = loadCatalog(project);
    Proposals made;
    if (run.record().isOfIntervals())
        proposeIntervals(project, run, catalog, selectClips(catalog, where), made, job, hardware);
    else
        proposeLabels(project, runName, selectClips(catalog, where), made, job, hardware);
    return made;
}

Changes acceptChanges(const Project& project, const QStringList& clipIds, double leastScore) {
    Changes changes;
    for (const QString& clipId : clipIds) {
        const Change proposal = currentState(project, {Topic::Proposal, clipId});
        if (proposal.state.value(u"score").toDouble(-1) >= leastScore &&
            currentState(project, {Topic::Label, clipId}).state.isEmpty())
            changes << confirmChanges(project, {clipId}, true);
        const QList<Interval> all = loadIntervals(project, clipId);
        for (Interval interval : all) {
            const auto isInTheWay = [&](const Interval& other) {
                return overlapOf(other, interval) > 0.3 && !other.isProposal && other.tier == interval.tier &&
                       other.person == interval.person;
            };
            if (!interval.isProposal || interval.score.value_or(0) < leastScore || std::ranges::any_of(all, isInTheWay))
                continue;
            interval.isProposal = false;
            changes << changeTo(clipId, interval);
        }
    }
    return changes;
}

Changes rejectChanges(const Project& project, const QStringList& clipIds) {
    Changes changes;
    for (const QString& clipId : clipIds) {
        changes << Change{Topic::Proposal, clipId};
        for (const Interval& interval : loadIntervals(project, clipId))
            if (interval.isProposal) changes << Change{Topic::Interval, clipId, interval.id};
    }
    return changes;
}

} // namespace kinelens
