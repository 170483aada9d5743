#pragma once

#include "viz/scene.h"

namespace kinelens {

SceneKind eventSceneKind();

} // namespace kinelens
