#include "core/events/event_graph.h"

#include "core/base/kernel.h"

namespace kinelens {
namespace {

constexpr int lanes = 32;

/// Coordinates apart, and padded with nodes that are near to none.
struct Columns {
    std::vector<float> x, y, t;
};

/// Returns each node's later neighbours, one node after another, and counts them in `counts`.
KINELENS_WIDE_KERNEL std::vector<int> findLaterNeighbours(const Columns& nodes, float radius, std::span<int> counts) {
    std::vector<int> found;
    found.reserve(8 * counts.size());
    const float *x = nodes.x.data(), *y = nodes.y.data(), *t = nodes.t.data();
    for (int node = 0; node < std::ssize(counts); ++node) {
        int count = 0;
        for (int first = node + 1; count < mostLaterNeighbours && t[first] - t[node] <= radius; first += lanes) {
            std::uint32_t near = 0;
            for (int lane = 0; lane < lanes; ++lane) {
                const float dx = x[first + lane] - x[node], dy = y[first + lane] - y[node],
                            dt = t[first + lane] - t[node];
                near |= static_cast<std::uint32_t>(dx * dx + dy * dy + dt * dt <= radius * radius) << lane;
            }
            for (; near != 0 && count < mostLaterNeighbours; near &= near - 1, ++count)
                found.push_back(first + std::countr_zero(near));
        }
        counts[node] = count;
    }
    return found;
}

} // namespace

qsizetype EventGraph::isolatedNodes() const {
    qsizetype count = 0;
    for (qsizetype node = 0; node < std::ssize(nodes); ++node)
        count += neighboursOf(node).empty() ? 1 : 0;
    return count;
}

float EventGraph::reach() const {
    std::array<float, 3> longest{};
    for (qsizetype node = 0; node < std::ssize(nodes); ++node)
        for (const int neighbour : neighboursOf(node))
            for (int axis = 0; axis < 3; ++axis) // one of an edge's two directions is positive
                longest[axis] = std::max(longest[axis], nodes[neighbour][axis] - nodes[node][axis]);
    return std::ranges::max(longest);
}

EventGraph radiusGraph(std::vector<QVector3D> nodes, float radius, float timeWeight) {
    const std::vector padded(nodes.size() + lanes + 1, std::numeric_limits<float>::infinity());
    Columns columns{.x = padded, .y = padded, .t = padded};
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        columns.x[node] = nodes[node].x();
        columns.y[node] = nodes[node].y();
        columns.t[node] = nodes[node].z() * timeWeight;
    }
    std::vector<int> counts(nodes.size());
    const std::vector<int> later = findLaterNeighbours(columns, radius, counts);

    EventGraph graph{.nodes = std::move(nodes), .neighbours = std::vector<int>(2 * later.size())};
    std::vector<int> next = counts;
    for (const int node : later)
        ++next[node];
    for (int& degree : next)
        graph.firstEdges.push_back(graph.firstEdges.back() + std::exchange(degree, graph.firstEdges.back()));
    auto other = later.begin();
    for (int node = 0; node < std::ssize(counts); ++node)
        for (const auto end = other + counts[node]; other != end; ++other) {
            graph.neighbours[next[node]++] = *other;
            graph.neighbours[next[*other]++] = node;
        }
    return graph;
}

int VoxelGrid::cellOf(QVector3D point) const {
    const auto along = [&](float position) {
        return static_cast<int>(std::clamp(position, 0.0F, cubeSide - 0.5F)) / cell;
    };
    return ((flat ? 0 : along(point.z())) * side() + along(point.y())) * side() + along(point.x());
}

PooledGraph pool(const EventGraph& graph, VoxelGrid grid) {
    std::vector<std::uint64_t> byCell(graph.nodes.size()); // the cell above the node
    for (std::size_t node = 0; node < byCell.size(); ++node)
        byCell[node] = static_cast<std::uint64_t>(grid.cellOf(graph.nodes[node])) << 32U | node;
    std::ranges::sort(byCell);

    PooledGraph pooled{.clusters = std::vector<int>(graph.nodes.size())};
    for (const std::uint64_t entry : byCell) {
        if (const auto cell = static_cast<int>(entry >> 32U); pooled.cells.empty() || pooled.cells.back() != cell)
            pooled.cells.push_back(cell);
        pooled.clusters[static_cast<std::uint32_t>(entry)] = static_cast<int>(pooled.cells.size()) - 1;
    }

    std::vector<int>& neighbours = pooled.graph.neighbours;
    neighbours.resize(graph.neighbours.size() + 1);
    std::vector<int> lastJoinedTo(pooled.cells.size(), -1);
    int edges = 0;
    auto entry = byCell.begin();
    for (int cluster = 0; cluster < std::ssize(pooled.cells); ++cluster) {
        lastJoinedTo[cluster] = cluster;
        QVector3D sum;
        float members = 0;
        for (; entry != byCell.end() && std::cmp_equal(*entry >> 32U, pooled.cells[cluster]); ++entry, ++members) {
            const auto node = static_cast<std::uint32_t>(*entry);
            sum += graph.nodes[node];
            for (const int neighbour : graph.neighboursOf(node)) {
                const int other = neighbours[edges] = pooled.clusters[neighbour];
                edges += std::exchange(lastJoinedTo[other], cluster) != cluster ? 1 : 0;
            }
        }
        pooled.graph.nodes.push_back(sum / members);
        pooled.graph.firstEdges.push_back(edges);
    }
    neighbours.resize(edges);
    return pooled;
}

} // namespace kinelens
