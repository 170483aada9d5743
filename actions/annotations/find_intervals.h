#pragma once

#include "actions/ensemble.h"

namespace kinelens {

/// Finds actions in untrimmed takes with a run that was trained on intervals: it classifies spans of every likely
/// length, and keeps the surest that do not overlap.
class IntervalFinder {
public:
    IntervalFinder(const Project& project, const StoredRun& run, const Catalog& catalog, const Hardware& hardware);

    bool takes(const Clip& clip) const { return ensemble_.takes(project_, clip); }
    /// In the order of their starts, without ids.
    QList<Interval> find(const Clip& clip, const JobContext& job) const;

private:
    QList<Interval> findFor(const Clip& clip, const QString& person, const JobContext& job) const;

    const Project& project_;
    Ensemble ensemble_;
    Interval like_; ///< With the run's name and tier.
    bool byPerson_ = false;
    QList<qint64> lengthsUs_;
    QHash<QString, std::pair<qint64, qint64>> reach_; ///< The shortest and longest training interval of each class.
};

} // namespace kinelens
