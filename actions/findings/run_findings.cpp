// Findings about several runs at once.

#include "actions/findings/study.h"

namespace kinelens {
namespace {

using enum Table::Unit;

/// The clips that both runs were tested on, and the other run's answers.
struct Comparison {
    struct Pair {
        Outcome outcome;
        ActionClass before;

        bool wasRight() const { return before.id == outcome.clip->label; }
    };
    QList<Pair> pairs;
    QString note;

    explicit Comparison(const Study& study) {
        if (study.request.versus.isEmpty()) refuse(u"That needs a second run to compare with."_s);
        const StoredRun run = StoredRun::getFinished(study.project, study.request.versus);
        const RunResults other(run.record(), run.scores(), study.catalog);
        qint64 fixed = 0, broken = 0;
        for (const Outcome& outcome : study.outcomes)
            if (const auto* answer = other.answer(outcome.clip->id); answer != nullptr && answer->part == Part::Test) {
                const Pair& pair = pairs.emplaceBack(outcome, other.predictedClass(*answer));
                if (outcome.isRight() != pair.wasRight()) ++(outcome.isRight() ? fixed : broken);
            }
        const double chance = std::min(1.0, 2 * binomialTail(std::min(fixed, broken), fixed + broken, 0.5));
        note =
            u"Of the %1 that both were tested on, %2 fixes %3 and breaks %4 against %5. McNemar's exact test gives p = "
            u"%6, "
            u"so the difference %7."_s.arg(counted(pairs.size(), u"clip"_s), study.run.name(), QString::number(fixed),
                                           QString::number(broken), run.name(), QString::number(chance, 'g', 2),
                                           chance < 0.05 ? u"is unlikely to be chance" : u"may well be chance");
    }
};

} // namespace

Table compareTable(const Study& study) {
    const Comparison comparison(study);
    struct Change {
        Tally now, before;
        QStringList fixed, broken;
    };
    QMap<QString, Change> byClass;
    for (const Comparison::Pair& pair : comparison.pairs) {
        Change& change = byClass[study.labelOf(pair.outcome)];
        change.now.count(pair.outcome.isRight());
        change.before.count(pair.wasRight());
        if (pair.outcome.isRight() != pair.wasRight())
            (pair.wasRight() ? change.broken : change.fixed) << pair.outcome.clip->id;
    }
    Table table{.title = u"%1 against %2, by class"_s.arg(study.run.name(), study.request.versus),
                .columns = {{u"class"_s},
                            {u"clips"_s, Count},
                            {u"before"_s, Share},
                            {u"after"_s, Share},
                            {u"change"_s, Share},
                            {u"fixed"_s, Count},
                            {u"broken"_s, Count}},
                .note = comparison.note,
                .plot = {.kind = Table::Plot::Kind::Bars, .y = {4}}};
    for (const auto& [name, change] : byClass.asKeyValueRange())
        table.rows << Table::Row{{name, change.now.clips, change.before.accuracy(), change.now.accuracy(),
                                  change.now.accuracy() - change.before.accuracy(), change.fixed.size(),
                                  change.broken.size()},
                                 {},
                                 change.broken + change.fixed};
    std::ranges::stable_sort(table.rows, std::greater(),
                             [](const Table::Row& row) { return std::abs(row.cells[4].toDouble()); });
    return table;
}

Table changesTable(const Study& study) {
    const Comparison comparison(study);
    Table table{.columns = {{u"clip"_s}, {u"change"_s}, {u"label"_s}, {u"before"_s}, {u"after"_s}},
                .note = comparison.note};
    for (const bool wasRight : {true, false})
        for (const Comparison::Pair& pair : comparison.pairs)
            if (const Outcome& outcome = pair.outcome; pair.wasRight() == wasRight && outcome.isRight() != wasRight)
                table.rows << Table::Row{{outcome.clip->id, wasRight ? u"broken"_s : u"fixed"_s, study.labelOf(outcome),
                                          pair.before.name, study.predictionOf(outcome)},
                                         {},
                                         {outcome.clip->id}};
    return table;
}

Table votesTable(const Study& study) {
    const QList<RunPart>& parts = study.results.record().parts;
    if (parts.isEmpty())
        refuse(u"The run %1 is no ensemble or fusion, so it has no votes."_s.arg(inQuotes(study.run.name())));
    Table table{.columns = {{u"clip"_s}, {u"label"_s}, {u"together"_s}, {u"parts right"_s, Count}}};
    for (const Outcome& outcome : study.outcomes)
        table.rows << Table::Row{
            {outcome.clip->id, study.labelOf(outcome), study.predictionOf(outcome), 0}, {}, {outcome.clip->id}};
    QStringList accuracies;
    for (const RunPart& part : parts) {
        const StoredRun run = StoredRun::getFinished(study.project, part.run);
        const RunResults results(run.record(), run.scores(), study.catalog);
        table.columns << Table::Column{isPartOf(part.run, study.run.name()) ? part.run.mid(study.run.name().size() + 1)
                                                                            : part.run};
        Tally tally;
        for (qsizetype index = 0; index < study.outcomes.size(); ++index) {
            const Clip& clip = *study.outcomes[index].clip;
            const RunResults::Answer* answer = results.answer(clip.id);
            const bool isRight = answer != nullptr && results.predictedClass(*answer).id == clip.label;
            tally.count(isRight);
            QVariantList& cells = table.rows[index].cells;
            cells[3] = cells[3].toInt() + (isRight ? 1 : 0);
            cells << (answer != nullptr
                          ? u"%1 (%2)"_s.arg(results.predictedClass(*answer).name, percent(answer->confidence))
                          : QVariant());
        }
        accuracies << table.columns.last().name + u' ' + percent(tally.accuracy());
    }
    std::ranges::stable_sort(table.rows, {}, [](const Table::Row& row) {
        return std::pair(row.cells[1] == row.cells[2], row.cells[3].toInt());
    });
    table.note =
        u"Mistakes come first, then the clips that fewest parts got right. Alone: %1."_s.arg(accuracies.join(u", "));
    return table;
}

} // namespace kinelens
