#pragma once

#include "models/model.h"

namespace kinelens {

QList<Model> videoModels();

} // namespace kinelens
