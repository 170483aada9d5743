#pragma once

#include "models/skeleton/skeleton_models.h"

namespace kinelens {

/// For a run whose input shape names a published preprocessing.
std::unique_ptr<Pipeline> makePublishedPipeline(const GraphArchitecture& architecture, const Recipe& recipe,
                                                const QJsonObject& inputShape);

} // namespace kinelens
