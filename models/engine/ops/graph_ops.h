#pragma once

#include "models/engine/tensors.h"

// Activations are [nodes, C], with the graphs of a batch one after another.

namespace kinelens::engine::ops {

struct GraphBatch {
    Tensor firstNodes; ///< [graphs + 1]
    Tensor firstEdges; ///< [nodes + 1], of the edges into each node.
    Tensor sources;    ///< [edges]
    Tensor positions;  ///< [nodes, 3], scaled so that an edge's attribute is source - target + 0.5.
};

/// What weighs an edge by its attribute.
struct Basis {
    std::int64_t kernels = 0;
    /// Each [kernels, 3], for Gaussians. Without them it is the linear B-splines of a square grid over x and y.
    Tensor means;
    Tensor deviations;
};

/// For each kernel, the mean over a node's neighbours of x times the kernel's weight; then the node's own x:
/// [nodes, (kernels + 1) C]. One matrix product makes a convolution of that, so nothing is held for each edge.
Tensor gatherNeighbours(const Tensor& x, const GraphBatch& graphs, const Basis& basis);

/// The greatest x in each of `count` clusters, and 0 in an empty one. No cluster spans two graphs.
Tensor poolMaximum(const Tensor& x, const GraphBatch& graphs, const Tensor& clusters, std::int64_t count);

/// The same in plain tensor operations: the definition that the kernels are tested against, and the path for other
/// devices and types.
namespace plain {
Tensor gatherNeighbours(const Tensor& x, const GraphBatch& graphs, const Basis& basis);
Tensor poolMaximum(const Tensor& x, const Tensor& clusters, std::int64_t count);
} // namespace plain

} // namespace kinelens::engine::ops
