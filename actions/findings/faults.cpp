#include "actions/findings/faults.h"

#include "actions/findings/likeness.h"
#include "actions/findings/study.h"
#include "actions/nobody.h"
#include "core/runs/feature_map.h"
#include "core/skeleton/skeleton_stream.h"

#include <QDataStream>

namespace kinelens {
namespace {

using enum Table::Unit;

QVariant setOf(const Study& study, const Clip& clip) {
    const RunResults::Answer* answer = study.results.answer(clip.id);
    return answer != nullptr && answer->part ? nameOf(*answer->part) : QVariant();
}

} // namespace

QList<std::optional<Tracking>> trackingOf(const Project& project, const QList<const Clip*>& clips, JobContext& job) {
    // One entry for all, since a file for each clip would be slower than measuring again.
    const Cache cache(project.folder() + u"/cache"_s, u"all skeletons"_s);
    const QString key = u"tracking 1"_s;
    QHash<QString, QVector3D> known;
    QDataStream stored(cache.find(key).value_or(QByteArray()));
    stored >> known;
    const qsizetype before = known.size();
    QList<std::optional<Tracking>> all;
    for (const Clip* clip : clips) {
        const StreamInfo* info = clip->stream(skeletonKindName);
        all.emplaceBack();
        if (info == nullptr) continue;
        const Cut cut = info->cut.value_or(Cut());
        const QString source = info->source.fingerprint +
                               u" %1 %2 %3"_s.arg(cut.beginUs).arg(cut.endUs).arg(cut.person) +
                               info->corrections.keys().join(u' ');
        if (!known.contains(source)) {
            if (showsNobody(project, *info)) continue;
            job.stopIfCancelled();
            job.report({.stage = u"Measuring the tracking"_s, .done = all.size(), .total = clips.size()});
            const auto [missing, stretch, jitter] =
                Tracking::of(project.openStream(*info)->shareAs<SkeletonStream>()->read());
            known[source] = {missing, stretch, jitter};
        }
        const QVector3D measures = known[source];
        all.last() = Tracking{measures.x(), measures.y(), measures.z()};
    }
    if (QByteArray bytes; known.size() > before) {
        QDataStream updated(&bytes, QIODevice::WriteOnly);
        updated << known;
        cache.keep(key, bytes);
    }
    return all;
}

QList<std::pair<const Clip*, const Clip*>> copiesAmong(const QList<const Clip*>& clips) {
    QHash<QString, const Clip*> firsts;
    QList<std::pair<const Clip*, const Clip*>> copies;
    for (const Clip* clip : clips)
        for (const StreamInfo& stream : clip->streams) {
            const QString span =
                u" %1 %2"_s.arg(stream.details[u"excerpt_us"].toInteger(-1)).arg(stream.cut.value_or(Cut()).beginUs);
            const Clip* first = *firsts.tryInsert(stream.source.fingerprint + span, clip).iterator;
            if (first == clip || stream.source.fingerprint.isEmpty() ||
                (clip->piece && first->wholeId() == clip->wholeId()))
                continue;
            copies.emplaceBack(first, clip);
            break;
        }
    return copies;
}

QList<Suspect> suspectsAmong(const QList<const Clip*>& clips, const RunResults& results) {
    QList<Suspect> suspects;
    for (const Clip* clip : clips) {
        const RunResults::Answer* answer = results.answer(clip->id);
        const qsizetype label =
            answer != nullptr && answer->part == Part::Test ? results.record().indexOfClass(clip->label) : -1;
        if (label >= 0)
            suspects << Suspect{clip, softmax(results.scores().logits.row(answer->row)) [label], {
                                    results.predictedClass(*answer), answer->confidence
                                }};
    }
    std::ranges::stable_sort(suspects, {}, &Suspect::belief);
    return suspects;
}

Table suspectsTable(const Study& study) {
    const std::optional<RunResults> outOfFold = outOfFoldResults(study.project, study.run.name(), study.catalog);
    Table table{
        .columns = {{u"clip"_s},
                    {u"label"_s},
                    {u"its probability"_s, Share},
                    {u"more likely"_s},
                    {u"that probability"_s, Share}},
        .note =
            outOfFold
                ? u"The training clips, each scored by a network that never saw it. The least believed labels come first."_s
                : u"The test clips, the least believed labels first. Mending only these would flatter the run. A "
                  u"cross-check ranks its training clips."_s};
    for (const auto& [clip, belief, best] : suspectsAmong(study.selected, outOfFold ? *outOfFold : study.results)) {
        Table::Row& row = table.rows.emplaceBack(
            Table::Row{{clip->id, study.catalog.className(clip->label), belief}, {}, {clip->id}});
        if (best.actionClass.id != clip->label) row.cells << best.actionClass.name << best.probability;
    }
    return table;
}

Table duplicatesTable(const Study& study) {
    Table table{.columns = {{u"clip"_s},
                            {u"other"_s},
                            {u"likeness"_s},
                            {u"label"_s},
                            {u"other's label"_s},
                            {u"set"_s},
                            {u"other's set"_s}}};
    const QSet selected(study.selected.begin(), study.selected.end());
    QSet<const Clip*> listed;
    const auto add = [&](const Clip* one, const Clip* other, const QString& likeness) {
        if (!selected.contains(one) || !selected.contains(other) || (listed.contains(one) && listed.contains(other)))
            return;
        listed << one << other;
        table.rows << Table::Row{{one->id, other->id, likeness, study.catalog.className(one->label),
                                  study.catalog.className(other->label), setOf(study, *one), setOf(study, *other)},
                                 {},
                                 {one->id, other->id}};
    };
    for (const auto& [one, other] : copiesAmong(study.selected))
        add(one, other, u"the same recording"_s);
    const Likeness likeness(study.results);
    const auto clipAt = [&](qsizetype row) {
        const qsizetype index = study.catalog.indexOf(study.results.scores().clips[row]);
        return index < 0 ? nullptr : &study.catalog.clips()[index];
    };
    if (likeness.isOfFeatures() && !study.results.record().isOfIntervals())
        for (const auto& [one, other] : nearlyEqualRows(likeness.rows(), 0.1F, study.job))
            add(clipAt(one), clipAt(other), u"nearly the same features"_s);
    std::ranges::stable_sort(table.rows, {}, [](const Table::Row& row) {
        return std::pair(row.cells[3] == row.cells[4], row.cells[5] == row.cells[6]);
    });
    table.note = table.rows.isEmpty() ? u"No two clips have the same recording, or nearly the same features."_s
                                      : u"Those with two labels come first, then those on two sides of the split."_s;
    return table;
}

Table trackingTable(const Study& study) {
    Table table{.columns = {{u"clip"_s},
                            {u"label"_s},
                            {u"faults"_s, Share},
                            {u"joints missing"_s, Share},
                            {u"bones' stretch"_s, Share},
                            {u"jitter (mm)"_s, Number},
                            {u"set"_s}},
                .plot = {.kind = Table::Plot::Kind::Bars, .y = {2}}};
    const auto all = trackingOf(study.project, study.selected, study.job);
    for (const auto [clip, tracking] : std::views::zip(study.selected, all))
        if (tracking)
            table.rows << Table::Row{{clip->id, study.catalog.className(clip->label), tracking->faults(),
                                      tracking->missing, tracking->stretch, tracking->jitterMm, setOf(study, *clip)},
                                     {},
                                     {clip->id}};
    std::ranges::stable_sort(table.rows, std::greater(), [](const Table::Row& row) { return row.cells[2].toDouble(); });
    table.note =
        table.rows.isEmpty()
            ? u"No clip has a skeleton."_s
            : u"Faults are the joints that are missing plus how far bones' lengths stray from their medians."_s;
    return table;
}

} // namespace kinelens
