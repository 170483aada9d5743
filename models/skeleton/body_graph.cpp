#include "models/skeleton/body_graph.h"

namespace kinelens {

Array spatialPartition(const Layout& layout) {
    const std::int64_t joints = layout.jointCount();
    Array graph = Array::filled({3, joints, joints});
    for (std::int64_t joint = 0; joint < joints; ++joint) {
        graph.row(0)[joint * joints + joint] = 1;
        const int parent = layout.parents[joint];
        if (parent < 0) continue;
        graph.row(1)[parent * joints + joint] = 1;
        graph.row(2)[joint * joints + parent] = 1.0F / static_cast<float>(std::ranges::count(layout.parents, parent));
    }
    return graph;
}

} // namespace kinelens
