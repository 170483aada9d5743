#pragma once

#include "models/events/event_pipeline.h"

namespace kinelens {

/// The paper's kinds of image.
QStringList imageInputs();

/// One image of the whole clip or, where the recipe has slices, one of each.
std::unique_ptr<Pipeline> makeImagePipeline(const Recipe& recipe, const QJsonObject& inputShape);

} // namespace kinelens
