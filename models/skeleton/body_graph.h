#pragma once

#include "core/base/array.h"
#include "core/skeleton/layout.h"

namespace kinelens {

/// AGCN's three parts, [3, from, to]: each joint to itself, parent to child, and child to parent. What a joint
/// receives within one part sums to 1.
Array spatialPartition(const Layout& layout);

} // namespace kinelens
