#pragma once

#include "actions/loaded_model.h"

namespace kinelens {

/// Gives the model its parent's weights. Classes that both have keep their rows of the classifier; new ones keep their
/// fresh rows. A model with a backbone takes only that, if the rest does not fit.
void startFrom(const StoredRun& parent, LoadedModel& model);

/// Gives the model's backbone the published weights that its recipe names. Throws if they cannot be had.
void startFromPretrained(LoadedModel& model, JobContext& job);

} // namespace kinelens
