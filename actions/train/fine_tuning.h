#pragma once

#include "actions/loaded_model.h"

namespace kinelens {

/// Gives the model its parent's weights. Classes that both have keep their rows of the classifier; new ones keep their
/// fresh rows.
void startFrom(const StoredRun& parent, LoadedModel& model);

} // namespace kinelens
