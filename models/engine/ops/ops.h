#pragma once

// Activations are [N, V, T, C]: samples, joints, frames, channels. In that order a 1x1 convolution and a graph
// product are each one matrix product, with no copy.

#include "models/engine/ops/kernels.h"
#include "models/engine/tensors.h"

namespace kinelens::engine::ops {

struct NormState {
    Tensor weight;
    Tensor bias;
    Tensor runningMean;
    Tensor runningVariance;
    bool training = false;

    static constexpr double momentum = 0.1;
    static constexpr double epsilon = 1e-5;
};

/// While one lives, norms on its thread take each sample of [N, V, T, C] to stand for so many that are all alike.
class Copies {
public:
    explicit Copies(Shape counts);
    ~Copies();
    Copies(const Copies&) = delete;
    Copies& operator=(const Copies&) = delete;
};

struct GateParameters {
    Tensor joint, jointBias; ///< The filters are [taps, C].
    Tensor frame, frameBias;
    Tensor squeeze, squeezeBias;
    Tensor excite, exciteBias;
};

struct Gated {
    Tensor y;
    Tensor joint;   ///< [N, V], from 0 to 1
    Tensor frame;   ///< [N, T]
    Tensor channel; ///< [N, C]
};

using kernels::Activation;

// Float tensors on the CPU take a fused kernel for each of the following.

/// activation(BN(x) + skip) over the last axis, for any shape. The skip may be undefined.
Tensor normAddActivate(const Tensor& x, const NormState& state, const Tensor& skip, Activation activation);

/// x W^T + bias, on the last axis.
Tensor project(const Tensor& x, const Tensor& weight, const Tensor& bias);

/// [K, N, V, V]: the mean over frames and channels of a_k(x)[v] b_k(x)[w]. The weight's rows are each a_k, then each
/// b_k.
Tensor similarity(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t parts);

/// [own, x G_1, ..., x G_K] W^T + bias, with graphs of [K, N or 1, from, to]. `own` may be undefined.
Tensor convolveGraphs(const Tensor& own, const Tensor& x, const Tensor& graphs, const Tensor& weight,
                      const Tensor& bias);

/// AAGCN's gates. Only y carries gradients.
Gated gate(const Tensor& x, const GateParameters& with);

/// Over time, padded to keep the length, with a weight of [outputs, inputs, 1, taps].
Tensor convolveFully(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride,
                     std::int64_t dilation);

/// Each channel over time with its own column of `filter` [taps, C], padded to keep the length, and then a 1x1.
Tensor convolveLightly(const Tensor& x, const Tensor& filter, const Tensor& filterBias, const Tensor& mix,
                       const Tensor& mixBias, std::int64_t stride);

/// y[u, t, c] = sum over v of graphs[u, v, c] x[v, t, c], with graphs of [N, V, V, C].
Tensor gatherByChannel(const Tensor& x, const Tensor& graphs);

/// The same in plain tensor operations: the definition that the kernels are tested against, and the path for other
/// devices and types.
namespace plain {
Tensor normAddActivate(const Tensor& x, const NormState& state, const Tensor& skip, Activation activation);
Tensor similarity(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t parts);
Tensor convolveGraphs(const Tensor& own, const Tensor& x, const Tensor& graphs, const Tensor& weight,
                      const Tensor& bias);
Gated gate(const Tensor& x, const GateParameters& with);
Tensor convolveFully(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride,
                     std::int64_t dilation);
Tensor convolveLightly(const Tensor& x, const Tensor& filter, const Tensor& filterBias, const Tensor& mix,
                       const Tensor& mixBias, std::int64_t stride);
Tensor gatherByChannel(const Tensor& x, const Tensor& graphs);
} // namespace plain

} // namespace kinelens::engine::ops
