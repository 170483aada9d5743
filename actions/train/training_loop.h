#pragma once

#include "actions/loaded_model.h"

namespace kinelens {

/// Trains the model from the run's last checkpoint, or from its present weights if there is none, saving curves and
/// checkpoints as it goes. The model ends with the epoch that did best on the validation clips, or else the last.
/// In a team every rank calls this, and the first one saves.
void runEpochs(const Project& project, const Catalog& catalog, const StoredRun& run, const LoadedModel& model,
               JobContext& job);

} // namespace kinelens
