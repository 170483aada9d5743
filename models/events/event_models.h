#pragma once

#include "models/model.h"

namespace kinelens {

QList<Model> eventModels();

/// The filters, which `convert` takes too.
QList<Setting> noiseSettings();

} // namespace kinelens
