#pragma once

#include "actions/loaded_model.h"

namespace kinelens {

/// Gives the model its parent's weights. Classes that both have keep their rows of the classifier; new ones keep their
/// fresh rows. A model with a backbone takes only that, if the rest does not fit.
void startFrom(const StoredRun& parent, LoadedModel& model);

/// Gives the model's backbone the published weights that its recipe names. Throws if they cannot be had.
void startFromPretrained(const Project& project, LoadedModel& model, JobContext& job);

/// The file of the weights that a pipeline's pretrainedSource() names: the project's copy, or else the user's file, or
/// one from Hugging Face.
QString pretrainedFile(const Project& project, const QString& source, JobContext& job);
/// Where a project that was exported for a cluster has that copy.
QString carriedWeights(const Project& project, const QString& source);

} // namespace kinelens
