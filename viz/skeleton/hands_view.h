#pragma once

#include "viz/scene.h"

namespace kinelens {

/// A close-up of a skeleton's hands, with their trails and jitter, beside the same crop of the clip's video.
const SceneKind& handsSceneKind();

} // namespace kinelens
