#pragma once

#include "core/events/event_cube.h"

#include <QVector3D>

namespace kinelens {

/// Nodes in the cube, at x, y and time. Every edge is there in both directions, and none is a loop.
struct EventGraph {
    std::vector<QVector3D> nodes;
    std::vector<int> firstEdges{0}; ///< For each node, and then the number of edges.
    std::vector<int> neighbours;

    std::span<const int> neighboursOf(qsizetype node) const {
        return std::span(neighbours).subspan(firstEdges[node], firstEdges[node + 1] - firstEdges[node]);
    }
    qsizetype pairs() const { return std::ssize(neighbours) / 2; }
    qsizetype isolatedNodes() const;
    /// The longest extent of any edge along any axis.
    float reach() const;
};

/// As in the authors' code, a node is joined to at most this many later ones, the earliest first.
inline constexpr int mostLaterNeighbours = 33;

/// Joins nodes no further apart than `radius`, with time scaled by `timeWeight`. They are in the order of their times.
EventGraph radiusGraph(std::vector<QVector3D> nodes, float radius, float timeWeight = 1);

/// Cells of one size from the cube's corner. What lies outside the cube falls in the nearest.
struct VoxelGrid {
    int cell;
    bool flat = false; ///< One cell deep in time.

    int side() const { return (static_cast<int>(cubeSide) + cell - 1) / cell; }
    int cells() const { return side() * side() * (flat ? 1 : side()); }
    /// Time runs slowest, and x fastest.
    int cellOf(QVector3D point) const;
};

struct PooledGraph {
    EventGraph graph;          ///< A node at the mean of each cell that has any.
    std::vector<int> clusters; ///< The new node of each old one.
    std::vector<int> cells;    ///< The cell of each new node.
};

PooledGraph pool(const EventGraph& graph, VoxelGrid grid);

} // namespace kinelens
