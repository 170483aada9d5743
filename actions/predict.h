#pragma once

#include "actions/import/find_files.h"
#include "core/runs/run_results.h"
#include "core/store/run_store.h"
#include "models/pipeline.h"

namespace kinelens {

struct Prediction {
    QString id; ///< A clip's, or a file's path.
    QList<Guess> guesses;
};

struct Predictions {
    QList<Prediction> predictions;
    QStringList problems;
};

/// Every clip of the project that the run can take. Those that it had not scored are added to its scores.
Predictions predictClips(const Project& project, const QString& runName, JobContext& job);

/// Files, or folders of them, which stay outside the project.
Predictions predictFiles(const Project& project, const QString& runName, const QStringList& paths,
                         const ReadOptions& options, JobContext& job);

struct Inspection {
    QList<Guess> guesses;
    QList<Explanation> layers;
    QList<InputView> inputs;
    QString inputKind;
};

class Ensemble;

/// Runs one clip at a time, for the window. It keeps the last run's networks loaded, and belongs to one thread. A piece
/// of a clip gets only its scores.
class Inspector {
public:
    Inspection inspect(const Project& project, const StoredRun& run, const Clip& clip, JobContext& job);

private:
    std::optional<StoredRun> run_;
    std::shared_ptr<Ensemble> ensemble_;
};

} // namespace kinelens
