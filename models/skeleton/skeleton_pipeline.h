#pragma once

#include "models/model.h"

namespace kinelens {

/// Declares a graph network that takes skeletons, with the settings and the input pipeline that they all share. The
/// engine knows its architecture by the same name.
Model skeletonModel(const QString& name, const QString& summary);

} // namespace kinelens
