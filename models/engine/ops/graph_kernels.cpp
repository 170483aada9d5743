#include "models/engine/ops/graph_kernels.h"

#include "core/base/kernel.h"
#include "models/engine/ops/fast_exp.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace kinelens::engine::kernels {
namespace {

using Index = std::int64_t;

constexpr float leastVariance = 1e-15F;

/// The edges of a few nodes, with their weights. It stays in the cache, and nothing is kept for an edge beyond it.
class Tile {
public:
    Tile(Graph graph, Basis basis) : graph_(graph), basis_(basis), endNode(graph.firstNode) {}

    /// Moves on to the next nodes. Returns false at the end.
    bool advance() {
        constexpr Index enoughEdges = 512;
        firstNode = endNode;
        if (firstNode == graph_.endNode) return false;
        firstEdge_ = graph_.firstEdges[firstNode];
        while (endNode < graph_.endNode && graph_.firstEdges[endNode] - firstEdge_ < enoughEdges)
            ++endNode;
        edges = graph_.firstEdges[endNode] - firstEdge_;
        sources = graph_.sources + firstEdge_;
        values_.resize((4 + 2 * basis_.kernels) * edges);
        measureEdges();
        for (Index kernel = 0; kernel < basis_.kernels; ++kernel)
            basis_.means != nullptr ? weighByGaussian(kernel) : weighBySpline(kernel);
        return true;
    }

    Index firstEdgeOf(Index node) const { return graph_.firstEdges[node] - firstEdge_; }
    /// The edge attribute u, from 0 to 1.
    float* offsets(Index axis) { return values_.data() + axis * edges; }
    /// They include the division by the number of neighbours.
    float* weights(Index kernel) { return offsets(4 + kernel); }
    float* dWeights(Index kernel) { return weights(basis_.kernels + kernel); }

private:
    float* shares() { return offsets(3); }

    void measureEdges() {
        for (Index node = firstNode; node < endNode; ++node) {
            const Index first = firstEdgeOf(node), end = firstEdgeOf(node + 1);
            const float share = 1.0F / static_cast<float>(std::max<Index>(1, end - first));
            for (Index edge = first; edge < end; ++edge) {
                for (Index axis = 0; axis < 3; ++axis)
                    offsets(axis)[edge] =
                        graph_.positions[3 * sources[edge] + axis] - graph_.positions[3 * node + axis] + 0.5F;
                shares()[edge] = share;
            }
        }
    }

    void weighByGaussian(Index kernel) {
        std::array<float, 3> mean{}, factor{};
        for (Index axis = 0; axis < 3; ++axis) {
            const float deviation = basis_.deviations[3 * kernel + axis];
            mean[axis] = basis_.means[3 * kernel + axis];
            factor[axis] = -0.5F / (leastVariance + deviation * deviation);
        }
        const float *u = offsets(0), *v = offsets(1), *w = offsets(2), *share = shares();
        float* weight = weights(kernel);
#pragma omp simd
        for (Index edge = 0; edge < edges; ++edge) {
            const float a = u[edge] - mean[0], b = v[edge] - mean[1], c = w[edge] - mean[2];
            weight[edge] = share[edge] * expOfNegative(a * a * factor[0] + b * b * factor[1] + c * c * factor[2]);
        }
    }

    void weighBySpline(Index kernel) {
        const Index side = std::lround(std::sqrt(basis_.kernels)), row = kernel / side;
        const auto spans = static_cast<float>(side - 1), knotX = static_cast<float>(kernel % side),
                   knotY = static_cast<float>(row);
        const float *u = offsets(0), *v = offsets(1), *share = shares();
        float* weight = weights(kernel);
#pragma omp simd
        for (Index edge = 0; edge < edges; ++edge) {
            const float a = 1 - std::abs(u[edge] * spans - knotX), b = 1 - std::abs(v[edge] * spans - knotY);
            weight[edge] = a > 0 && b > 0 ? share[edge] * a * b : 0;
        }
    }

    Graph graph_;
    Basis basis_;
    Index firstEdge_ = 0;
    std::vector<float> values_;

public:
    Index firstNode = 0;
    Index endNode;
    Index edges = 0;
    const Index* sources = nullptr;
};

/// Eight floats, or whatever the instruction set makes of them.
using Vector = float __attribute__((vector_size(32), aligned(4), may_alias));
constexpr Index lanes = 8;

/// One node's edges, under one kernel.
struct Edges {
    const Index* sources;
    const float* weights;
    Index count;
};

/// Calls `work.operator()<Vectors, Value>(channel)` over runs of channels that fit in registers.
template <typename Work>
void forEachRun(Index channels, const Work& work) {
    Index channel = 0;
    for (; channel + 8 * lanes <= channels; channel += 8 * lanes)
        work.template operator()<8, lanes>(channel);
    for (; channel + 2 * lanes <= channels; channel += 2 * lanes)
        work.template operator()<2, lanes>(channel);
    for (; channel < channels; ++channel)
        work.template operator()<1, 1>(channel);
}

template <Index Width>
struct Lanes {
    using Type = Vector;
};

template <>
struct Lanes<1> {
    using Type = float;
};

void sumNeighbours(Edges edges, Index channels, const float* x, float* sum) {
    forEachRun(channels, [&]<Index Count, Index Width>(Index channel) {
        using Value = Lanes<Width>::Type;
        Value sums[Count]{}; // NOLINT(*-avoid-c-arrays): std::array would drop the attributes
        for (Index edge = 0; edge < edges.count; ++edge) {
            const auto* row = reinterpret_cast<const Value*>(x + edges.sources[edge] * channels + channel);
#pragma GCC unroll 8
            for (Index at = 0; at < Count; ++at)
                sums[at] += edges.weights[edge] * row[at];
        }
#pragma GCC unroll 8
        for (Index at = 0; at < Count; ++at)
            reinterpret_cast<Value*>(sum + channel)[at] = sums[at];
    });
}

/// Adds to each neighbour's dX if there is one, and to each edge's dWeight.
void spreadToNeighbours(Edges edges, Index channels, const float* x, const float* dSum, float* dX, float* dWeights) {
    forEachRun(channels, [&]<Index Count, Index Width>(Index channel) {
        using Value = Lanes<Width>::Type;
        Value incoming[Count]; // NOLINT(*-avoid-c-arrays)
#pragma GCC unroll 8
        for (Index at = 0; at < Count; ++at)
            incoming[at] = reinterpret_cast<const Value*>(dSum + channel)[at];
        for (Index edge = 0; edge < edges.count; ++edge) {
            const float weight = edges.weights[edge];
            if (weight == 0) continue; // its own gradient is 0 too
            const Index start = edges.sources[edge] * channels + channel;
            Value product{};
#pragma GCC unroll 8
            for (Index at = 0; at < Count; ++at) {
                product += incoming[at] * reinterpret_cast<const Value*>(x + start)[at];
                if (dX != nullptr) reinterpret_cast<Value*>(dX + start)[at] += weight * incoming[at];
            }
            if constexpr (Width == 1) {
                dWeights[edge] += product;
            } else {
                product += __builtin_shufflevector(product, product, 4, 5, 6, 7, 0, 1, 2, 3);
                product += __builtin_shufflevector(product, product, 2, 3, 0, 1, 2, 3, 0, 1);
                dWeights[edge] += product[0] + product[1];
            }
        }
    });
}

void addGaussianGradients(Tile& tile, Basis basis, Index kernel, float* dMeans, float* dDeviations) {
    const float *weight = tile.weights(kernel), *dWeight = tile.dWeights(kernel);
    for (Index at = 3 * kernel; at < 3 * kernel + 3; ++at) {
        const float* u = tile.offsets(at % 3);
        const float mean = basis.means[at], deviation = basis.deviations[at];
        float first = 0, second = 0;
#pragma omp simd reduction(+ : first, second)
        for (Index edge = 0; edge < tile.edges; ++edge) {
            const float pull = dWeight[edge] * weight[edge] * (u[edge] - mean);
            first += pull;
            second += pull * (u[edge] - mean);
        }
        const float precision = 1 / (leastVariance + deviation * deviation);
        dMeans[at] += first * precision;
        dDeviations[at] += second * precision * deviation * precision;
    }
}

} // namespace

KINELENS_KERNEL void gather(Graph graph, Basis basis, Index channels, const float* x, float* gathered) {
    for (Tile tile(graph, basis); tile.advance();)
        for (Index node = tile.firstNode; node < tile.endNode; ++node) {
            const Index first = tile.firstEdgeOf(node), count = tile.firstEdgeOf(node + 1) - first;
            float* row = gathered + node * (basis.kernels + 1) * channels;
            for (Index kernel = 0; kernel < basis.kernels; ++kernel, row += channels)
                sumNeighbours({tile.sources + first, tile.weights(kernel) + first, count}, channels, x, row);
            std::copy_n(x + node * channels, channels, row);
        }
}

KINELENS_KERNEL void gatherBackward(Graph graph, Basis basis, Index channels, const float* x, const float* dGathered,
                                    float* dX, float* dMeans, float* dDeviations) {
    const Index width = (basis.kernels + 1) * channels;
    for (Index node = graph.firstNode; dX != nullptr && node < graph.endNode; ++node)
        std::copy_n(dGathered + (node + 1) * width - channels, channels, dX + node * channels);
    for (Tile tile(graph, basis); tile.advance();) {
        std::fill_n(tile.dWeights(0), basis.kernels * tile.edges, 0.0F);
        for (Index node = tile.firstNode; node < tile.endNode; ++node) {
            const Index first = tile.firstEdgeOf(node), count = tile.firstEdgeOf(node + 1) - first;
            for (Index kernel = 0; kernel < basis.kernels; ++kernel)
                spreadToNeighbours({tile.sources + first, tile.weights(kernel) + first, count}, channels, x,
                                   dGathered + node * width + kernel * channels, dX, tile.dWeights(kernel) + first);
        }
        for (Index kernel = 0; basis.means != nullptr && kernel < basis.kernels; ++kernel)
            addGaussianGradients(tile, basis, kernel, dMeans, dDeviations);
    }
}

KINELENS_KERNEL void poolMaximum(Graph graph, const Index* clusters, Index channels, const float* x, float* y,
                                 std::int32_t* winners) {
    for (Index node = graph.firstNode; node < graph.endNode; ++node) {
        const float* own = x + node * channels;
        float* best = y + clusters[node] * channels;
        std::int32_t* winner = winners + clusters[node] * channels;
#pragma omp simd
        for (Index c = 0; c < channels; ++c) {
            const float value = own[c], before = best[c];
            const std::int32_t holder = winner[c];
            const bool wins = (holder < 0) | !(value <= before); // so that a NaN shows
            best[c] = wins ? value : before;
            winner[c] = wins ? static_cast<std::int32_t>(node) : holder;
        }
    }
}

KINELENS_KERNEL void poolMaximumBackward(Graph graph, const Index* clusters, Index channels, const float* dY,
                                         const std::int32_t* winners, float* dX) {
    for (Index node = graph.firstNode; node < graph.endNode; ++node) {
        const Index at = clusters[node] * channels;
#pragma omp simd
        for (Index c = 0; c < channels; ++c) {
            const float incoming = dY[at + c];
            dX[node * channels + c] = winners[at + c] == static_cast<std::int32_t>(node) ? incoming : 0;
        }
    }
}

} // namespace kinelens::engine::kernels
