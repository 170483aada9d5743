#pragma once

#include "actions/sweep/sweep_plan.h"

namespace kinelens {

struct SweepResult {
    QString title;
    qsizetype planned = 0;
    QStringList runs;         ///< Those that are finished.
    QList<double> accuracies; ///< One for each of them.
    qint64 clips = 0;         ///< Tested, over all of them.
    qint64 parameters = 0;
    /// The mean of the first epoch whose training accuracy is within 5 points of the last. A fusion has none.
    std::optional<double> epochsToConverge;
    std::optional<double> trainingSeconds; ///< The mean, likewise.

    double mean() const;
    /// The sample standard deviation, if there are two runs.
    std::optional<double> deviation() const;
};

struct SweepTable {
    QString name;
    QString method;
    QList<SweepResult> rows;
    QStringList notes; ///< Those of its runs.

    bool isFinished() const;
    /// For people to read, with the header first.
    QList<QStringList> cells() const;
    QByteArray toCsv() const;
    /// As LaTeX if the path ends in .tex, and otherwise as CSV.
    void save(const QString& path) const;
};

/// From the runs that are finished so far.
SweepTable tabulate(const Project& project, const Catalog& catalog, const SweepPlan& plan);

} // namespace kinelens
