#pragma once

#include "actions/train/train_request.h"
#include "core/jobs/job_context.h"
#include "core/store/project.h"

namespace kinelens {

/// Trains a run to its end, and scores every clip that it can take. With `resume` it continues the run of that name,
/// starts it if there is none, and does nothing if it is finished.
void train(const Project& project, const TrainRequest& request, JobContext& job);

} // namespace kinelens
