#pragma once

// Faults in the data, and not in a model: wrong labels, copies and bad tracking.

#include "actions/hardware.h"
#include "core/runs/run_results.h"
#include "core/skeleton/tracking.h"
#include "core/store/project.h"

namespace kinelens {

/// None for a clip that has no skeleton. What was measured once is kept in the project's cache.
QList<std::optional<Tracking>> trackingOf(const Project& project, const QList<const Clip*>& clips, JobContext& job);

/// Pairs of clips that have the very same recording.
QList<std::pair<const Clip*, const Clip*>> copiesAmong(const QList<const Clip*>& clips);

struct Suspect {
    const Clip* clip;
    float belief; ///< The probability of its label, to a model that never saw it.
    Guess best;
};

/// Of the clips that these results were tested on, the least believed first.
QList<Suspect> suspectsAmong(const QList<const Clip*>& clips, const RunResults& results);

/// The scores that crossCheck() stored for a run's training clips, if it has.
std::optional<RunResults> outOfFoldResults(const Project& project, const QString& runName, const Catalog& catalog);

inline constexpr int usualFolds = 4;

/// Trains a run's recipe again on folds of its training clips, so that each is scored by a network that never saw it.
/// It goes on where it stopped.
void crossCheck(const Project& project, const QString& runName, int folds, JobContext& job,
                const Hardware& hardware = {});

} // namespace kinelens
