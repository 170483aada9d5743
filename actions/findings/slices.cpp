#include "actions/findings/faults.h"
#include "actions/findings/study.h"
#include "core/query/clip_fields.h"

namespace kinelens {
namespace {

using enum Table::Unit;

/// An attribute's value for each outcome, as text. Empty where a clip has none.
struct Grouping {
    QString name;
    QStringList values;
    bool canBeAsked = true; ///< By a query, as name = value.
};

/// Measures, unlike the numbers of subjects and cameras, go into quarters.
Grouping grouped(const QString& name, const QVariantList& values, bool isMeasure, const QString& unit = {}) {
    std::vector<double> numbers;
    QSet<QString> distinct;
    Grouping grouping{name};
    for (const QVariant& value : values) {
        distinct << grouping.values.emplaceBack(value.toString());
        bool isNumber = false;
        if (const double number = value.toDouble(&isNumber); isNumber && std::isfinite(number)) {
            numbers.push_back(number);
            isMeasure = isMeasure || (number != std::floor(number) && distinct.size() > 12);
        } else if (value.isValid()) {
            numbers.push_back(std::nan(""));
        }
    }
    constexpr qsizetype mostGroups = 120;
    if (numbers.empty() || std::ranges::any_of(numbers, [](double number) { return std::isnan(number); }) ||
        (!isMeasure && distinct.size() <= mostGroups))
        return grouping;
    std::ranges::sort(numbers);
    const auto edge = [&](std::size_t quarter) { return numbers[quarter * (numbers.size() - 1) / 4]; };
    for (qsizetype index = 0; index < values.size(); ++index) {
        std::size_t quarter = 1;
        while (quarter < 4 && values[index].toDouble() > edge(quarter))
            ++quarter;
        if (values[index].isValid())
            grouping.values[index] =
                u"%1 to %2"_s.arg(edge(quarter - 1), 0, 'f', 2).arg(edge(quarter), 0, 'f', 2) + unit;
    }
    grouping.canBeAsked = false;
    return grouping;
}

Grouping groupBy(const Study& study, const QString& name) {
    const QueryFields fields = clipFields(study.catalog);
    QList<const Clip*> clips;
    for (const Outcome& outcome : study.outcomes)
        clips << outcome.clip;
    QVariantList values;
    if (fields.contains(name)) {
        for (const Clip* clip : std::as_const(clips))
            values << fields[name].value(study.catalog.indexOf(clip->id));
        Grouping grouping = grouped(name, values, false);
        grouping.canBeAsked = grouping.canBeAsked && !name.contains(u' ');
        return grouping;
    }
    if (name == u"tracking") {
        for (const std::optional<Tracking>& tracking : trackingOf(study.project, clips, study.job))
            values << (tracking ? 100.0 * tracking->faults() : QVariant());
        return grouped(name, values, true, u"% faults"_s);
    }
    for (const Clip* clip : std::as_const(clips)) {
        const qint64 lengthUs = clip->piece ? clip->piece->endUs - clip->piece->beginUs : clip->endUs();
        values << (lengthUs > 0 ? static_cast<double>(lengthUs) / 1e6 : QVariant());
    }
    return grouped(name, values, true, u" s"_s);
}

struct Slice {
    QList<std::pair<QString, QString>> values;
    bool canBeAsked;
    Tally tally;
    double expected = 0; ///< Right answers, were each clip as likely right as its class's other clips.
    QStringList clips;

    double chance() const {
        return binomialTail(tally.correct, tally.clips, expected / static_cast<double>(tally.clips));
    }

    Table::Row toRow(const Study& study) const {
        QStringList terms;
        for (const auto& [name, value] : values)
            terms << (name == u"class" ? value : name + u' ' + value);
        return {QVariantList{terms.join(u", ")} + cellsOf(tally) +
                    QVariantList{expected / static_cast<double>(tally.clips)},
                canBeAsked ? study.queryFor(values) : QString(), canBeAsked ? QStringList() : clips};
    }
};

/// By one grouping, or by two at once.
QList<Slice> slicesOf(const Study& study, const QList<const Grouping*>& groupings) {
    QHash<QString, Tally> byClass;
    for (const Outcome& outcome : study.outcomes)
        byClass[outcome.clip->label].count(outcome.isRight());
    QMap<QStringList, Slice> slices;
    for (qsizetype index = 0; index < study.outcomes.size(); ++index) {
        QStringList key;
        for (const Grouping* grouping : groupings)
            key << grouping->values[index];
        if (key.contains(QString())) continue;
        Slice& slice = slices[key];
        for (qsizetype at = slice.values.size(); at < key.size(); ++at)
            slice.values.emplaceBack(groupings[at]->name, key[at]);
        slice.canBeAsked = std::ranges::all_of(groupings, &Grouping::canBeAsked);
        const Outcome& outcome = study.outcomes[index];
        slice.tally.count(outcome.isRight());
        slice.expected += byClass[outcome.clip->label].accuracy();
        slice.clips << outcome.clip->id;
    }
    return slices.values();
}

void addWorst(const Study& study, Table& table) {
    constexpr qsizetype fewestClips = 5, mostRows = 20;
    QList<Grouping> groupings;
    for (const QString& name : choicesBy(u"slices"_s, study.catalog).mid(1) << u"class"_s)
        if (Grouping grouping = groupBy(study, name);
            grouping.values.count(grouping.values.value(0)) < grouping.values.size())
            groupings << grouping;
    QList<Slice> slices;
    for (const Grouping& one : std::as_const(groupings)) {
        study.job.stopIfCancelled();
        if (one.name == u"class") continue;
        slices << slicesOf(study, {&one});
        if (groupings.last().name == u"class") slices << slicesOf(study, {&groupings.last(), &one});
    }
    slices.removeIf([](const Slice& slice) { return slice.tally.clips < fewestClips; });
    const auto tried = static_cast<double>(slices.size());
    slices.removeIf([](const Slice& slice) { return static_cast<double>(slice.tally.correct) > slice.expected - 0.5; });
    std::ranges::stable_sort(slices, {}, &Slice::chance);
    table.columns << Table::Column{u"p"_s, Chance} << Table::Column{u"beyond chance"_s};
    for (const Slice& slice : slices.mid(0, mostRows))
        table.rows.emplaceBack(slice.toRow(study)).cells << slice.chance()
                                                         << (slice.chance() * tried < 0.05 ? u"yes"_s : u"no"_s);
    table.note = u"Of %1 of five clips or more, those furthest below what their classes lead one to expect. \"Beyond "
                 u"chance\" allows for having tried them all."_s.arg(counted(qRound64(tried), u"slice"_s));
    if (tried == 0) table.note = u"The test clips have no attribute that parts them into slices of five or more."_s;
}

} // namespace

Table slicesTable(const Study& study) {
    Table table{.columns =
                    QList<Table::Column>{{u"slice"_s}} + tallyColumns() + QList<Table::Column>{{u"expected"_s, Share}},
                .plot = {.kind = Table::Plot::Kind::Bars, .y = {3}, .low = 4}};
    const QString& by = study.request.by;
    if (by.isEmpty() || by == u"worst") {
        addWorst(study, table);
        return table;
    }
    const Grouping grouping = groupBy(study, by);
    QList<Slice> slices = slicesOf(study, {&grouping});
    std::ranges::sort(slices, naturalLess, [](const Slice& slice) { return slice.values[0].second; });
    for (const Slice& slice : std::as_const(slices))
        table.rows << slice.toRow(study);
    table.title = u"Accuracy by %1: %2"_s.arg(by, study.run.name());
    table.note = slices.isEmpty() ? u"No test clip has a %1."_s.arg(by)
                                  : u"With 95% intervals. \"Expected\" follows from the classes in the slice alone."_s;
    return table;
}

} // namespace kinelens
