#pragma once

#include "models/engine/engine.h"
#include "models/settings.h"

namespace kinelens {

/// The settings that every model has.
QList<Setting> trainingSettings();

/// A plan with those settings filled in. Its samples, seed and teacher are left to the caller.
engine::TrainingPlan planFrom(const QJsonObject& settings);

} // namespace kinelens
