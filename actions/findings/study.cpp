#include "actions/findings/study.h"

#include "core/query/clip_fields.h"

namespace kinelens {

Study::Study(const Project& project, const Catalog& all, StudyRequest request, JobContext& job)
    : project(project), job(job), request(std::move(request)), run(StoredRun::getFinished(project, this->request.run)),
      results(run.record(), run.scores(true), all), catalog(results.record().samplesIn(all)),
      selected(selectClips(catalog, this->request.where, &results)) {
    QHash<QString, qsizetype> indices;
    for (const ActionClass& entry : classes())
        indices.insert(entry.id, indices.size());
    for (const Clip* clip : selected)
        if (const auto* answer = results.answer(clip->id);
            answer != nullptr && answer->part == Part::Test && !clip->label.isEmpty())
            outcomes << Outcome{clip, *answer, indices.value(clip->label, -1)};
}

const ActionClass& Study::classNamed(const QString& name) const {
    QStringList names;
    for (const ActionClass& entry : classes())
        names << entry.name;
    const qsizetype index = names.indexOf(name.simplified(), 0, Qt::CaseInsensitive);
    const QStringList like = names.filter(name, Qt::CaseInsensitive);
    if (index < 0 && like.size() == 1) return classes()[names.indexOf(like.first())];
    if (index < 0)
        refuse(u"The run has no one class %1. Choose from: %2."_s.arg(inQuotes(name),
                                                                      someOf(like.isEmpty() ? names : like, 130)));
    return classes()[index];
}

QString Study::queryFor(const QList<std::pair<QString, QString>>& values) const {
    QStringList terms{u"set = test"_s};
    if (!request.where.trimmed().isEmpty()) terms << u'(' + request.where + u')';
    for (const auto& [field, value] : values)
        terms << field + u" = "_s + Query::literal(value);
    return terms.join(u" and ");
}

const Registry<Finding>& findings() {
    static const Registry<Finding> all(u"finding"_s,
                                       {{u"pairs"_s, u"Most confused pairs"_s, pairsTable},
                                        {u"pair"_s, u"One pair's mistakes"_s, pairTable},
                                        {u"slices"_s, u"Accuracy by slice"_s, slicesTable},
                                        {u"classes"_s, u"Precision, recall and top 5"_s, classesTable},
                                        {u"confusion"_s, u"Confusion"_s, confusionTable},
                                        {u"calibration"_s, u"Calibration"_s, calibrationTable},
                                        {u"map"_s, u"Map of the features"_s, mapTable},
                                        {u"compare"_s, u"Two runs by class"_s, compareTable},
                                        {u"changes"_s, u"Clips fixed and broken"_s, changesTable},
                                        {u"votes"_s, u"An ensemble's votes"_s, votesTable},
                                        {u"attention"_s, u"Mean attention by class"_s, attentionTable, true},
                                        {u"deletion"_s, u"Deletion curves"_s, deletionTable, true},
                                        {u"suspects"_s, u"Probable wrong labels"_s, suspectsTable},
                                        {u"duplicates"_s, u"Duplicates"_s, duplicatesTable},
                                        {u"tracking"_s, u"Worst tracking"_s, trackingTable},
                                        {u"curves"_s, u"Training curves"_s, curvesTable}});
    return all;
}

QStringList choicesBy(const QString& findingName, const Catalog& catalog) {
    if (findingName == u"attention" || findingName == u"deletion") return {u"part"_s, u"time"_s};
    if (findingName == u"map") return {u"label"_s, u"prediction"_s, u"correct"_s};
    if (findingName != u"slices") return {};
    QStringList names = QStringList{u"worst"_s} + catalog.attributeNames() + QStringList{u"length"_s, u"tracking"_s};
    for (const Field& field : catalog.fields())
        names << field.name;
    names.removeAll(u"given_label"_s);
    names.removeDuplicates();
    return names;
}

Table find(const QString& findingName, const Study& study) {
    const Finding& finding = findings().get(findingName);
    if (const QStringList choices = choicesBy(findingName, study.catalog);
        !study.request.by.isEmpty() && !choices.contains(study.request.by))
        refuse(u"%1 cannot go by %2. It can by: %3."_s.arg(findingName, inQuotes(study.request.by),
                                                           choices.isEmpty() ? u"nothing"_s : choices.join(u", ")));
    if (!study.request.forClass.isEmpty() && findingName != u"pair" && findingName != u"attention")
        refuse(u"Only pair and attention take a class. A query such as class = writing narrows the others."_s);
    const bool isOfAllClips = QStringList{"map", "suspects", "duplicates", "tracking", "curves"}.contains(findingName);
    Table table = isOfAllClips || !study.outcomes.isEmpty()
                      ? finding.make(study)
                      : Table{.note = u"There is no labelled test clip among these."_s};
    if (table.title.isEmpty()) table.title = finding.title + u": "_s + study.run.name();
    return table;
}

double binomialTail(qint64 successes, qint64 trials, double chance) {
    if (successes >= trials || chance <= 0) return 1;
    if (chance >= 1) return 0;
    double logTerm = static_cast<double>(trials) * std::log1p(-chance), sum = 0;
    for (qint64 count = 0; count <= successes; ++count) {
        sum += std::exp(logTerm);
        logTerm +=
            std::log(static_cast<double>(trials - count) / static_cast<double>(count + 1) * chance / (1 - chance));
    }
    return std::min(sum, 1.0);
}

QList<Table::Column> tallyColumns() {
    using enum Table::Unit;
    return {{u"clips"_s, Count}, {u"correct"_s, Count}, {u"accuracy"_s, Share}, {u"low"_s, Share}, {u"high"_s, Share}};
}

QVariantList cellsOf(const Tally& tally) {
    return {tally.clips, tally.correct, tally.accuracy(), tally.interval().first, tally.interval().second};
}

} // namespace kinelens
