#pragma once

#include "models/model.h"
#include "models/skeleton/body_graph.h"

namespace kinelens {

/// What the pipeline must know of a network.
struct GraphArchitecture {
    Array (*graph)(const Layout&) = spatialPartition;
    bool gated = false;
    bool takesBones = false; ///< Beside the joints.
    /// For a plugin's network, which has no blocks and no graph.
    std::function<std::shared_ptr<plugin::Network>(const Layout&, const engine::NetworkSpec&, const Recipe&)> outside;
};

/// Declares a graph network that takes skeletons, with the settings and the input pipeline that they all share. The
/// engine knows its architecture by the same name.
Model skeletonModel(const QString& name, const QString& summary, const GraphArchitecture& architecture);

QList<Model> skeletonNetworks();

} // namespace kinelens
