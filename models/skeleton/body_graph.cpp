#include "models/skeleton/body_graph.h"

namespace kinelens {
namespace {

float childCount(const std::vector<int>& parents, std::int64_t joint) {
    return static_cast<float>(std::ranges::count(parents, joint));
}

} // namespace

std::vector<int> treeOf(const Layout& layout) {
    std::vector<int> parents = layout.parents;
    std::vector<int> sizes(parents.size());
    for (int top = 0, joint = 0; joint < layout.jointCount(); top = ++joint) {
        while (parents[top] >= 0)
            top = parents[top];
        ++sizes[top];
    }
    const auto root = static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
    std::ranges::replace(parents, -1, root);
    parents[root] = -1;
    return parents;
}

Array spatialPartition(const Layout& layout) {
    const std::vector<int> parents = treeOf(layout);
    const std::int64_t joints = layout.jointCount();
    Array graph = Array::filled({3, joints, joints});
    for (std::int64_t joint = 0; joint < joints; ++joint) {
        graph.row(0)[joint * joints + joint] = 1;
        const int parent = parents[joint];
        if (parent < 0) continue;
        graph.row(1)[parent * joints + joint] = 1;
        graph.row(2)[joint * joints + parent] = 1 / childCount(parents, parent);
    }
    return graph;
}

Array stgcnPartition(const Layout& layout) {
    const std::vector<int> parents = treeOf(layout);
    const std::int64_t joints = layout.jointCount();
    // The released code stops counting hops from the root after one, and published weights depend on that.
    const auto hops = [&](std::int64_t joint) {
        if (parents[joint] < 0) return 0;
        return parents[parents[joint]] < 0 ? 1 : 2;
    };
    Array graph = Array::filled({3, joints, joints});
    for (std::int64_t to = 0; to < joints; ++to) {
        const float share = 1 / (childCount(parents, to) + (parents[to] < 0 ? 1.0F : 2.0F));
        graph.row(0)[to * joints + to] = share;
        for (std::int64_t from = 0; from < joints; ++from)
            if (parents[from] == to || parents[to] == from)
                graph.row(hops(from) >= hops(to) ? 1 : 2)[from * joints + to] = share;
    }
    return graph;
}

Array incidenceMatrices(const Layout& layout) {
    const std::vector<int> parents = treeOf(layout);
    const std::int64_t joints = layout.jointCount();
    const auto share = [&](std::int64_t joint) { return 1 / (childCount(parents, joint) + 1); };
    Array matrices = Array::filled({2, joints, joints}, 1e-6F);
    for (std::int64_t edge = 0; edge < joints; ++edge) {
        const std::int64_t source = parents[edge] < 0 ? edge : parents[edge];
        matrices.row(0)[source * joints + edge] += share(source);
        matrices.row(1)[edge * joints + edge] += share(edge);
    }
    return matrices;
}

} // namespace kinelens
