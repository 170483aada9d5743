#pragma once

#include "core/skeleton/skeleton_stream.h"
#include "viz/scene.h"

namespace kinelens {

/// A span of skeletons, with the floor and the space that they move in.
struct SkeletonContent final : SceneContent {
    SkeletonContent(const SkeletonStream& stream, TimeRange range);

    Skeletons skeletons;
    std::vector<std::int64_t> times;
    std::vector<float> jointRadii;
    float floor = 0;
    QVector3D centre;
    QSizeF reach{1, 1}; ///< From the centre, across and up.
};

} // namespace kinelens
