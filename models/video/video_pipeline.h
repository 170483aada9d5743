#pragma once

#include "core/runs/run.h"
#include "models/pipeline.h"

namespace kinelens {

std::unique_ptr<Pipeline> makeVideoPipeline(const Recipe& recipe, const QJsonObject& inputShape);

} // namespace kinelens
