#pragma once

#include "models/events/event_pipeline.h"

namespace kinelens {

/// One graph of the whole clip or, where the recipe has slices, a flat one of each.
std::unique_ptr<Pipeline> makeGraphPipeline(const Recipe& recipe, const QJsonObject& inputShape);

} // namespace kinelens
