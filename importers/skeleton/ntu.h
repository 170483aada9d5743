#pragma once

#include "core/skeleton/skeletons.h"

namespace kinelens {

/// The text of a .skeleton file. Fields other than the positions are zero.
QByteArray toNtuText(const Skeletons& skeletons);

} // namespace kinelens
