#pragma once

#include "viz/scene.h"

namespace kinelens {

SceneKind videoSceneKind();
SceneKind flowSceneKind();

} // namespace kinelens
