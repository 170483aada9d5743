#include "actions/findings/likeness.h"

#include "actions/findings/study.h"
#include "core/runs/feature_map.h"

namespace kinelens {
namespace {

using enum Table::Unit;

/// Those that were asked for, or the two that are most confused.
std::pair<QString, QString> pairToShow(const Study& study) {
    const QString wanted = study.request.forClass.isEmpty() ? QString() : study.classNamed(study.request.forClass).id;
    if (!wanted.isEmpty() && !study.request.againstClass.isEmpty())
        return {wanted, study.classNamed(study.request.againstClass).id};
    QMap<std::pair<QString, QString>, int> counts;
    for (const Outcome& outcome : study.outcomes)
        if (!outcome.isRight() && (wanted.isEmpty() || wanted == outcome.clip->label))
            ++counts[{outcome.clip->label, study.results.predictedClass(outcome.answer).id}];
    if (counts.isEmpty()) refuse(u"The run made no such mistake on its test clips."_s);
    return std::ranges::max_element(counts).key();
}

} // namespace

Likeness::Likeness(const RunResults& results)
    : results_(results), isOfFeatures_(!results.scores().features.values().empty()),
      rows_(isOfFeatures_ ? results.scores().features : results.scores().logits) {
    if (rows_.shape().size() != 2 || rows_.shape()[0] != results.scores().clips.size())
        fail(u"The run is damaged: its features do not match its clips."_s);
    for (std::int64_t index = 0; index < rows_.shape()[0]; ++index) {
        const std::span row = rows_.row(index);
        // Logits mean the same when all are shifted, and those far below the top say little.
        const float floor = std::ranges::max(row) - 20;
        for (float& logit : isOfFeatures_ ? std::span<float>() : row)
            logit = std::max(logit, floor);
        const float mean = isOfFeatures_ ? 0 : std::reduce(row.begin(), row.end()) / static_cast<float>(row.size());
        std::ranges::transform(row, row.begin(), [&](float value) { return value - mean; });
        const float length = std::sqrt(std::transform_reduce(row.begin(), row.end(), row.begin(), 1e-20F));
        std::ranges::transform(row, row.begin(), [&](float value) { return value / length; });
    }
}

const Clip* Likeness::nearestCorrect(const QString& clipId, const QString& classId, const Catalog& catalog) const {
    const RunResults::Answer* own = results_.answer(clipId);
    const Clip* nearest = nullptr;
    std::pair best(false, -2.0F);
    for (const Clip& clip : catalog.clips()) {
        const RunResults::Answer* answer = clip.label == classId && own != nullptr ? results_.answer(clip.id) : nullptr;
        if (answer == nullptr || answer == own || results_.predictedClass(*answer).id != classId) continue;
        const auto row = rows_.row(answer->row);
        const std::pair fit(!clip.streams.isEmpty(),
                            std::transform_reduce(row.begin(), row.end(), rows_.row(own->row).begin(), 0.0F));
        if (fit <= best) continue;
        best = fit;
        nearest = &clip;
    }
    return nearest;
}

Table pairTable(const Study& study) {
    const auto [one, other] = pairToShow(study);
    const Likeness likeness(study.results);
    Table table{
        .title = u"%1 and %2: %3"_s.arg(study.catalog.className(one), study.catalog.className(other), study.run.name()),
        .columns = {{u"clip"_s},
                    {u"label"_s},
                    {u"taken for"_s},
                    {u"confidence"_s, Share},
                    {u"nearest of its label"_s},
                    {u"nearest of the other"_s}}};
    QStringList counts;
    for (const auto& [label, predicted] : {std::pair(one, other), std::pair(other, one)}) {
        const qsizetype first = table.rows.size();
        qsizetype all = 0;
        for (const Outcome& outcome : study.outcomes) {
            all += outcome.clip->label == label ? 1 : 0;
            if (outcome.clip->label != label || study.results.predictedClass(outcome.answer).id != predicted) continue;
            Table::Row& row = table.rows.emplaceBack(Table::Row{
                {outcome.clip->id, study.labelOf(outcome), study.predictionOf(outcome), outcome.answer.confidence},
                {},
                {outcome.clip->id}});
            for (const QString& classId : {label, predicted})
                if (const Clip* near = likeness.nearestCorrect(outcome.clip->id, classId, study.catalog))
                    row.cells << near->id;
                else
                    row.cells << QVariant();
        }
        std::ranges::stable_sort(std::span(table.rows).subspan(first), std::greater(),
                                 [](const Table::Row& row) { return row.cells[3].toDouble(); });
        counts << u"%1 of %2 of %3 were taken for %4"_s.arg(QString::number(table.rows.size() - first),
                                                            counted(all, u"clip"_s), study.catalog.className(label),
                                                            study.catalog.className(predicted));
    }
    table.note = counts.join(u", and ") + u". The nearest correct clips are by the run's %1."_s.arg(
                                              likeness.isOfFeatures() ? u"features" : u"logits");
    return table;
}

Table mapTable(const Study& study) {
    constexpr qsizetype mostPoints = 20'000;
    const Likeness likeness(study.results);
    // Without a query it shows the test clips, since a run has drawn its training clips together.
    QList<const Clip*> clips = study.selected;
    clips.removeIf([&](const Clip* clip) {
        const RunResults::Answer* answer = study.results.answer(clip->id);
        return answer == nullptr || (study.request.where.isEmpty() && answer->part.value_or(Part::Test) != Part::Test);
    });
    const QString by = study.request.by.isEmpty() ? u"label"_s : study.request.by;
    Table table{
        .columns = {{u"clip"_s}, {u"x"_s, Number}, {u"y"_s, Number}, {u"label"_s}, {u"prediction"_s}, {u"correct"_s}},
        .note = u"Clips that are alike in the run's %1 lie together. Distances between groups mean little. A cross is "
                u"a mistake."_s.arg(likeness.isOfFeatures() ? u"features" : u"logits"),
        .plot = {.kind = Table::Plot::Kind::Points, .x = 1, .y = {2, 3 + choicesBy(u"map"_s, {}).indexOf(by), 5}}};
    if (clips.size() > mostPoints)
        table.note += u" It shows an even share of the %1."_s.arg(counted(clips.size(), u"clip"_s));
    std::vector<float> values;
    for (const Clip* clip : clips | std::views::stride((clips.size() - 1) / mostPoints + 1)) {
        const RunResults::Answer& answer = *study.results.answer(clip->id);
        const ActionClass& predicted = study.results.predictedClass(answer);
        values.append_range(likeness.rows().row(answer.row));
        const QString correct = predicted.id == clip->label ? u"yes"_s : u"no"_s;
        table.rows << Table::Row{{clip->id, 0, 0, study.catalog.className(clip->label), predicted.name,
                                  clip->label.isEmpty() ? QString() : correct},
                                 {},
                                 {clip->id}};
    }
    if (table.rows.isEmpty()) return table;
    for (qsizetype row = 0; const QPointF place : layOutMap(
                                Array({table.rows.size(), likeness.rows().shape()[1]}, std::move(values)), study.job)) {
        table.rows[row].cells[1] = place.x();
        table.rows[row++].cells[2] = place.y();
    }
    return table;
}

} // namespace kinelens
