#pragma once

#include "models/engine/engine.h"

namespace kinelens {

/// Loads LibTorch's module the first time that it is called, which takes about half a second.
const engine::Engine& loadEngine();

} // namespace kinelens
