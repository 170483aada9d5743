#pragma once

#include "actions/from_video/pose.h"
#include "actions/hardware.h"
#include "actions/import/find_files.h"
#include "core/runs/run_results.h"
#include "core/store/run_store.h"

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
Predictions predictClips(const Project& project, const QString& runName, JobContext& job,
                         const Hardware& hardware = {});

/// Files, or folders of them, which stay outside the project. A video gets the skeleton that the run needs, or events
/// like those that the project has simulated.
Predictions predictFiles(const Project& project, const QString& runName, const QStringList& paths,
                         const ReadOptions& options, JobContext& job, const Hardware& hardware = {},
                         const PoseOptions& pose = {});

} // namespace kinelens
