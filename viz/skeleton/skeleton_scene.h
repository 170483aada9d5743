#pragma once

#include "viz/scene.h"

namespace kinelens {

/// People in 3D on a floor, with their joints coloured by attention.
SceneKind skeletonSceneKind();

} // namespace kinelens
