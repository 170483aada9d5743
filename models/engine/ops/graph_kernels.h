#pragma once

#include <cstdint>

// The inner loops of the graph operations, for one graph of a batch. Gradients are written `dName`.

namespace kinelens::engine::kernels {

/// The arrays are the whole batch's.
struct Graph {
    std::int64_t firstNode;
    std::int64_t endNode;
    const std::int64_t* firstEdges;
    const std::int64_t* sources;
    const float* positions; ///< [nodes, 3]
};

/// What weighs an edge by where its source lies from its target.
struct Basis {
    std::int64_t kernels;
    /// Each [kernels, 3], for Gaussians. Without them it is the linear B-splines of a square grid over x and y.
    const float* means;
    const float* deviations;
};

/// For each node and kernel, the mean over its neighbours of x times the kernel's weight; then its own x.
/// `gathered` is [nodes, kernels + 1, channels].
void gather(Graph graph, Basis basis, std::int64_t channels, const float* x, float* gathered);

/// `dX` may be null. `dMeans` and `dDeviations` are this graph's share, for Gaussians.
void gatherBackward(Graph graph, Basis basis, std::int64_t channels, const float* x, const float* dGathered, float* dX,
                    float* dMeans, float* dDeviations);

/// `y` and `winners` start as 0 and -1, and get each cluster's greatest x and its node.
void poolMaximum(Graph graph, const std::int64_t* clusters, std::int64_t channels, const float* x, float* y,
                 std::int32_t* winners);

void poolMaximumBackward(Graph graph, const std::int64_t* clusters, std::int64_t channels, const float* dY,
                         const std::int32_t* winners, float* dX);

} // namespace kinelens::engine::kernels
