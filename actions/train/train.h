#pragma once

#include "actions/hardware.h"
#include "actions/train/train_request.h"
#include "core/jobs/job_context.h"
#include "core/store/run_store.h"

namespace kinelens {

/// Trains a run to its end, and scores every clip that it can take. With `resume` it continues the run of that name,
/// starts it if there is none, and does nothing if it is finished.
void train(const Project& project, const TrainRequest& request, JobContext& job, const Hardware& hardware = {});

/// A new run's record, once its first weights are known to be at hand. It stores the split, if that had to be drawn.
RunRecord prepareRun(const Project& project, const TrainRequest& request, JobContext& job);

/// For every rank but the first: helps with each run that the first one trains, until that names none.
void helpToTrain(const Project& project, const Hardware& hardware);

} // namespace kinelens
