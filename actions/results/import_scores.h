#pragma once

#include "core/jobs/job_context.h"
#include "core/store/project.h"

namespace kinelens {

struct ScoresRequest {
    QString run;
    QString file;
    QString labels;  ///< A file of the rows' names, labels or both.
    QString classes; ///< A data set's name, or a file of the columns' names.
    QString split;   ///< Of `labels`, if that has several.
};

/// Says what importing would do, or throws why it cannot. It writes nothing.
QString describeScores(const Catalog& catalog, const ScoresRequest& request);

/// Stores another program's scores as a run, all of whose clips are test clips. Clips that the project lacks are added
/// without recordings.
void importScores(const Project& project, const ScoresRequest& request, JobContext& job);

} // namespace kinelens
