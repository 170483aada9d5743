#pragma once

#include "core/base/array.h"
#include "core/skeleton/layout.h"

namespace kinelens {

/// The layout's parents as one tree. Joints that hang from none are hung from the root of the largest part, so that a
/// layout without bones has some too.
std::vector<int> treeOf(const Layout& layout);

/// AGCN's three parts, [3, from, to]: each joint to itself, parent to child, and child to parent. What a joint
/// receives within one part sums to 1.
Array spatialPartition(const Layout& layout);

/// ST-GCN's three parts, as its released code makes them. What a joint receives from all parts sums to 1.
Array stgcnPartition(const Layout& layout);

/// DGNN's source and target matrices, [2, joint, edge]. Edge j leads from joint j's parent to j; the root's is a loop.
Array incidenceMatrices(const Layout& layout);

} // namespace kinelens
