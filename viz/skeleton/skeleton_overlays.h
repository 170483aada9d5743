#pragma once

#include "viz/skeleton/skeleton_content.h"

namespace kinelens {

/// A line through space whose thickness changes along it.
struct Stroke {
    std::vector<QVector3D> points;
    std::vector<float> radii;
    QColor colour;
};

/// Where the joints that move most have been in the second up to this frame.
std::vector<Stroke> trailsAt(const SkeletonContent& content, qsizetype frame, bool dark);

/// Arrows for the graph's strongest links between two joints, as many as there are joints. Directed edges are
/// straight; other links arch, so that the two ways between a pair stay apart.
std::vector<Stroke> arrowsAt(const SkeletonContent& content, qsizetype frame, const Explanation::Graph& graph,
                             bool dark);

} // namespace kinelens
