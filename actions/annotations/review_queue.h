#pragma once

#include "core/jobs/job_context.h"
#include "core/store/project.h"

namespace kinelens {

struct QueuedClip {
    QString id;
    double doubt = 0; ///< From 0 to 1.
};

/// The clips that would teach a run most, first. Unlabelled ones come by how nearly its two best guesses tie, with
/// those held back that look like earlier ones. Then come the training clips whose labels it or its cross-check
/// disputes, copies with two labels, and badly tracked clips. Test clips never do, since mending only a model's
/// mistakes flatters it. For a run on intervals, takes come by their least sure proposals.
QList<QueuedClip> reviewQueue(const Project& project, const QString& runName, JobContext& job);

} // namespace kinelens
