#pragma once

#include "models/pose/networks.h"

#include <QString>

namespace kinelens {

/// Loads the module on first use.
std::unique_ptr<PoseNetworks> openPoseNetworks(const QString& detector, const QString& estimator, int threads);

} // namespace kinelens
