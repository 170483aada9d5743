#pragma once

#include "core/base/random.h"
#include "core/events/event_graph.h"

namespace kinelens {

/// A clip's graph, and what each pooling leaves of it.
struct GraphStages {
    qsizetype box = 0; ///< As the recipe's adapted to this clip.
    float radius = 0;
    std::vector<CubeEvent> events; ///< One for each node.
    EventGraph graph;
    std::vector<PooledGraph> pooled;

    /// 0 is the graph itself.
    const EventGraph& at(std::size_t stage) const { return stage == 0 ? graph : pooled.at(stage - 1).graph; }
};

/// The way from events to graphs. The networks and the window both go by it.
struct GraphRecipe {
    qsizetype box = 0; ///< The most events in a box. 0 adapts to the clip, leaving at most `nodes`.
    qsizetype nodes = 512;
    float radius = 0; ///< 0 adapts to the number of nodes.
    float timeWeight = 1;
    std::vector<int> cells;
    bool flat = false;         ///< All nodes lie at time 0.
    bool lastKeepsTime = true; ///< Otherwise the last cells span all of time.

    /// From the keys box, nodes, radius, time_weight, cells, last_cell and keep_time. What is missing keeps its
    /// default.
    static GraphRecipe fromJson(const QJsonObject& settings);

    VoxelGrid gridAfter(std::size_t stage) const {
        return {.cell = cells.at(stage), .flat = flat || (stage + 1 == cells.size() && !lastKeepsTime)};
    }

    /// `placing` takes pixels into the cube. The seed draws the nodes.
    GraphStages build(std::span<const CubeEvent> events, const QTransform& placing, std::uint64_t seed = 0) const;
};

} // namespace kinelens
