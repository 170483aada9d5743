#pragma once

#include "core/streams/sound.h"

#include <memory>

namespace kinelens {

/// The system's own. Null if it has none.
std::unique_ptr<Speaker> openSystemSpeaker();

} // namespace kinelens
