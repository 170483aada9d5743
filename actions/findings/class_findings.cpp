#include "actions/findings/study.h"

namespace kinelens {
namespace {

using enum Table::Unit;
using Kind = Table::Plot::Kind;

bool isInTopFive(const Study& study, const Outcome& outcome) {
    const auto logits = study.results.scores().logits.row(outcome.answer.row);
    return outcome.truth >= 0 &&
           std::ranges::count_if(logits, [&](float other) { return other >= logits[outcome.truth]; }) <= 5;
}

/// By the names of the label and of the prediction.
QMap<QString, QMap<QString, qint64>> confusionOf(const Study& study) {
    QMap<QString, QMap<QString, qint64>> counts;
    for (const Outcome& outcome : study.outcomes)
        ++counts[study.labelOf(outcome)][study.predictionOf(outcome)];
    return counts;
}

} // namespace

Table classesTable(const Study& study) {
    QHash<QString, Tally> recall, precision, topFive;
    Tally all, allTopFive;
    for (const Outcome& outcome : study.outcomes) {
        for (Tally* tally :
             {&recall[outcome.clip->label], &precision[study.results.predictedClass(outcome.answer).id], &all})
            tally->count(outcome.isRight());
        for (Tally* tally : {&topFive[outcome.clip->label], &allTopFive})
            tally->count(outcome.isRight() || isInTopFive(study, outcome));
    }
    Table table{.columns = QList<Table::Column>{{u"class"_s}} + tallyColumns(),
                .plot = {.kind = Kind::Bars, .y = {3}, .low = 4}};
    table.columns[3].name = u"recall"_s;
    table.columns << QList<Table::Column>{{u"precision"_s, Share}, {u"F1"_s, Share}, {u"top 5"_s, Share}};
    double sum = 0;
    for (const ActionClass& entry : study.catalog.classes()) {
        const Tally own = recall.value(entry.id), called = precision.value(entry.id);
        if (own.clips == 0) continue;
        sum += own.accuracy();
        const double f1 = 2.0 * static_cast<double>(own.correct) / static_cast<double>(own.clips + called.clips);
        table.rows << Table::Row{
            QVariantList{entry.name} + cellsOf(own) +
                QVariantList{called.clips > 0 ? called.accuracy() : QVariant(), f1, topFive[entry.id].accuracy()},
            study.queryFor({{u"class"_s, entry.name}})};
    }
    std::ranges::stable_sort(table.rows, {}, [](const Table::Row& row) { return row.cells[3].toDouble(); });
    table.note = u"Top 1: %1. Top 5: %2. Mean recall: %3. Low and high are the 95% interval of recall."_s.arg(
        all.describe(), percent(allTopFive.accuracy()),
        percent(sum / std::max(1.0, static_cast<double>(table.rows.size()))));
    if (!study.request.where.isEmpty()) table.note += u" Precision and F1 count only the clips of the query."_s;
    return table;
}

Table confusionTable(const Study& study) {
    const auto counts = confusionOf(study);
    QSet<QString> used;
    for (const Outcome& outcome : study.outcomes)
        used << study.labelOf(outcome) << study.predictionOf(outcome);
    QStringList names = study.catalog.classNames();
    names.removeIf([&](const QString& name) { return !used.contains(name); });
    Table table{.columns = {{u"true class"_s}},
                .note = u"Rows are true classes, and columns predictions."_s,
                .plot = {.kind = Kind::Heat, .yTitle = u"clips"_s}};
    for (const QString& name : std::as_const(names)) {
        table.plot.y << table.columns.size();
        table.columns << Table::Column{name, Count};
        Table::Row& row = table.rows.emplaceBack(Table::Row{{name}, study.queryFor({{u"class"_s, name}})});
        for (const QString& predicted : std::as_const(names))
            row.cells << counts[name].value(predicted);
    }
    return table;
}

Table pairsTable(const Study& study) {
    const auto counts = confusionOf(study);
    Table table{.columns = {{u"mistake"_s},
                            {u"clips"_s, Count},
                            {u"of"_s, Count},
                            {u"share"_s, Share},
                            {u"low"_s, Share},
                            {u"high"_s, Share},
                            {u"the other way"_s, Count}},
                .note = u"The share of a class's test clips that were taken for another, with its 95% interval."_s,
                .plot = {.kind = Kind::Bars, .y = {3}, .low = 4}};
    for (const auto& [label, row] : counts.asKeyValueRange())
        for (const auto& [predicted, count] : row.asKeyValueRange())
            if (const Tally share{std::reduce(row.begin(), row.end()), count}; predicted != label)
                table.rows << Table::Row{{label + u" → "_s + predicted, count, share.clips, share.accuracy(),
                                          share.interval().first, share.interval().second,
                                          counts[predicted].value(label)},
                                         study.queryFor({{u"class"_s, label}, {u"prediction"_s, predicted}})};
    // By the interval's low end, so that one slip in a class of two does not come first.
    std::ranges::stable_sort(table.rows, std::greater(), [](const Table::Row& row) { return row.cells[4].toDouble(); });
    if (table.rows.isEmpty()) table.note = u"The run made no mistake on labelled test clips."_s;
    return table;
}

Table calibrationTable(const Study& study) {
    constexpr int count = 10;
    struct Bin {
        Tally tally;
        double confidence = 0;
        QStringList clips;
    };
    std::array<Bin, count> bins;
    for (const Outcome& outcome : study.outcomes) {
        Bin& bin = bins.at(std::min(count - 1, static_cast<int>(outcome.answer.confidence * count)));
        bin.tally.count(outcome.isRight());
        bin.confidence += outcome.answer.confidence;
        bin.clips << outcome.clip->id;
    }
    Table table{.columns = QList<Table::Column>{{u"confidence"_s, Share}} + tallyColumns(),
                .plot = {.kind = Kind::Lines, .y = {3}, .low = 4, .yTitle = u"accuracy"_s, .diagonal = true}};
    double error = 0, excess = 0;
    for (const auto& [tally, confidence, clips] : bins) {
        if (tally.clips == 0) continue;
        table.rows << Table::Row{
            QVariantList{confidence / static_cast<double>(tally.clips)} + cellsOf(tally), {}, clips};
        const double gap =
            (confidence - static_cast<double>(tally.correct)) / static_cast<double>(study.outcomes.size());
        error += std::abs(gap);
        excess += gap;
    }
    table.note =
        u"The expected calibration error over ten bins is %1. On average the run is %2 %3 sure than it is right."_s.arg(
            percent(error), percent(std::abs(excess)), excess > 0 ? u"more" : u"less");
    return table;
}

Table curvesTable(const Study& study) {
    Table table{.columns = {{u"epoch"_s, Count},
                            {u"loss"_s, Number},
                            {u"training accuracy"_s, Share},
                            {u"validation accuracy"_s, Share},
                            {u"distance to teacher"_s, Number}},
                .plot = {.kind = Kind::Lines, .y = {1}, .yTitle = u"training loss"_s}};
    const auto cellOf = [](std::optional<double> value) { return value ? QVariant(*value) : QVariant(); };
    for (const EpochFigures& epoch : study.run.curves())
        table.rows << Table::Row{{table.rows.size() + 1, epoch.loss, epoch.accuracy, cellOf(epoch.validationAccuracy),
                                  cellOf(epoch.featureLoss)}};
    if (table.rows.isEmpty()) table.note = u"This run was not trained here, so it has no curves."_s;
    return table;
}

} // namespace kinelens
