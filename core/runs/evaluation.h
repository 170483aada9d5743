#pragma once

#include "core/runs/run_results.h"

namespace kinelens {

struct Tally {
    qint64 clips = 0;
    qint64 correct = 0;

    void count(bool right) {
        ++clips;
        correct += right ? 1 : 0;
    }

    double accuracy() const { return clips == 0 ? 0 : static_cast<double>(correct) / static_cast<double>(clips); }
    /// Wilson's 95% interval.
    std::pair<double, double> interval() const;
    /// "89.4% (415 of 464; 95% interval 86.3% to 91.9%)"
    QString describe() const;
};

struct ClassResult {
    ActionClass actionClass;
    Tally tally;
};

/// A run's accuracy on its test clips, as they are labelled now.
struct Evaluation {
    Tally overall;
    QList<ClassResult> classes;     ///< The run's, then any that test clips were given since.
    QList<QList<qint64>> confusion; ///< Rows are true classes.

    /// Relabelling only a model's mistakes flatters it, so once any test label has changed both figures are shown.
    qint64 relabelled = 0;
    Tally withImportedLabels;

    /// The sentence that goes with that, or nothing.
    QString describeRelabelling() const;
    /// The class that this one is most often taken for, or -1.
    qsizetype mostConfusedWith(qsizetype trueClass) const;
    /// The least accurate class that has test clips, or -1.
    qsizetype weakestClass() const;
};

Evaluation evaluate(const Catalog& project, const RunResults& results);
/// For a catalog that already holds the run's samples, or some of them.
Evaluation evaluateSamples(const Catalog& catalog, const RunResults& results);

} // namespace kinelens
