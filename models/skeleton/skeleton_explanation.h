#pragma once

#include "models/skeleton/skeleton_models.h"
#include "models/skeleton/skeleton_sample.h"

namespace kinelens {

/// Carries what each block attended to back onto the stream's joints and frames. The mean of the blocks comes first.
QList<Explanation> explainBlocks(const SkeletonSample& sample, const NamedArrays& outputs,
                                 const std::vector<double>& positions, const GraphArchitecture& architecture);

} // namespace kinelens
