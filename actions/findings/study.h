#pragma once

#include "core/runs/evaluation.h"
#include "core/runs/table.h"
#include "core/store/run_store.h"

namespace kinelens {

struct StudyRequest {
    QString run;
    QString versus; ///< Another run.
    QString where;
    QString by;
    QString forClass; ///< By name, as is the next.
    QString againstClass;
    int most = 0; ///< Of the clips that go through the network. 0 for the usual number.

    bool operator==(const StudyRequest&) const = default;
};

/// What a run made of one labelled test clip.
struct Outcome {
    const Clip* clip;
    RunResults::Answer answer;
    qsizetype truth; ///< Among the run's classes, or -1.

    bool isRight() const { return truth == answer.predicted; }
};

/// A run and its labelled test clips, as findings get them.
struct Study {
    Study(const Project& project, const Catalog& all, StudyRequest request, JobContext& job);
    Q_DISABLE_COPY_MOVE(Study)
    ~Study() = default;

    const Project& project;
    JobContext& job;
    const StudyRequest request;
    const StoredRun run;
    const RunResults results;
    const Catalog catalog; ///< The run's samples.
    const QList<const Clip*> selected;
    QList<Outcome> outcomes;

    const QList<ActionClass>& classes() const { return results.record().classes; }
    QString labelOf(const Outcome& outcome) const { return catalog.className(outcome.clip->label); }
    QString predictionOf(const Outcome& outcome) const { return results.predictedClass(outcome.answer).name; }
    /// Throws, naming those that the run has.
    const ActionClass& classNamed(const QString& name) const;
    /// The query for those of its test clips that have these values.
    QString queryFor(const QList<std::pair<QString, QString>>& values) const;
};

/// One way of looking at a run.
struct Finding {
    QString name;
    QString title;
    Table (*make)(const Study&);
    bool isSlow = false; ///< It runs the network.
};

const Registry<Finding>& findings();
/// With the finding's title and the run's name as its title, unless it has its own.
Table find(const QString& findingName, const Study& study);
/// What a finding can be asked `by`. The first is its default.
QStringList choicesBy(const QString& findingName, const Catalog& catalog);

Table classesTable(const Study& study);
Table confusionTable(const Study& study);
Table pairsTable(const Study& study);
Table calibrationTable(const Study& study);
Table curvesTable(const Study& study);
Table slicesTable(const Study& study);
Table compareTable(const Study& study);
Table changesTable(const Study& study);
Table votesTable(const Study& study);
Table pairTable(const Study& study);
Table mapTable(const Study& study);
Table duplicatesTable(const Study& study);
Table suspectsTable(const Study& study);
Table trackingTable(const Study& study);
Table attentionTable(const Study& study);
Table deletionTable(const Study& study);

/// The chance of `successes` or fewer.
double binomialTail(qint64 successes, qint64 trials, double chance);

/// The columns and the cells of a tally: clips, correct, accuracy and its interval.
QList<Table::Column> tallyColumns();
QVariantList cellsOf(const Tally& tally);

} // namespace kinelens
