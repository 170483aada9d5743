#pragma once

#include "core/jobs/job_context.h"
#include "core/store/project.h"

namespace kinelens {

/// What is left empty is judged from the weights and from the file's path.
struct ModelRequest {
    QString run;
    QString file;
    QString classes; ///< A data set's name, or a file of names.
    QString input;
    QString layout;
    QString split; ///< The one that it was trained on.
};

/// Says what the checkpoint is, or throws why it cannot be used. It writes nothing.
QString describeModel(const Project& project, const ModelRequest& request);

/// Stores a published checkpoint as a run, and scores the clips that it can take.
void importModel(const Project& project, const ModelRequest& request, JobContext& job);

} // namespace kinelens
