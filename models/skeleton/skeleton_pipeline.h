#pragma once

#include "models/skeleton/skeleton_models.h"

namespace kinelens {

std::unique_ptr<Pipeline> makeSkeletonPipeline(const GraphArchitecture& architecture, const Recipe& recipe,
                                               const QJsonObject& inputShape);

} // namespace kinelens
