#pragma once

#include "actions/hardware.h"
#include "actions/label.h"
#include "core/agreement.h"
#include "core/jobs/job_context.h"

namespace kinelens {

struct Proposals {
    qsizetype clips = 0;
    qsizetype labels = 0;
    qsizetype intervals = 0;
    Detection judged; ///< On the takes that people have marked, and that the run did not learn from.
    Changes undoing;

    QString summary() const;
};

/// A run on clips proposes a label for each clip that has none. A run on intervals proposes them wherever it did not
/// learn from. They take the place of that run's proposals that are still waiting, and one that was turned down does
/// not come back.
Proposals propose(const Project& project, const QString& runName, const QString& where, JobContext& job,
                  const Hardware& hardware = {});

/// Accepts the clips' proposals with at least that score, or turns all of them down. A proposal is never accepted over
/// a person's label or interval.
Changes acceptChanges(const Project& project, const QStringList& clipIds, double leastScore = 0);
Changes rejectChanges(const Project& project, const QStringList& clipIds);

} // namespace kinelens
