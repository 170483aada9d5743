#pragma once

// Activations are [N, V, T, C]: samples, joints, frames, channels. In that order a 1x1 convolution and a graph
// product are each one matrix product, with no copy.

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

/// Batch normalisation of the last axis.
Tensor norm(const Tensor& x, const NormState& state);

// Each of the following is bound by memory when written in tensor operations, so float tensors on the CPU take a
// fused kernel.

enum class Activation : bool { Relu, Elu };

/// activation(norm(x) + skip), for any shape. The skip may be undefined.
Tensor normAddActivate(const Tensor& x, const NormState& state, const Tensor& skip, Activation activation);

/// Convolves each channel over time with its own column of `weight` [taps, C], padded to keep the length.
Tensor convolveChannels(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride);

/// Multiplies by gains for each joint [N, V], frame [N, T] and channel [N, C].
Tensor applyGains(const Tensor& x, const Tensor& joint, const Tensor& frame, const Tensor& channel);

/// y[u, t, c] = sum over v of graphs[u, v, c] x[v, t, c], with graphs of [N, V, V, C].
Tensor gatherByChannel(const Tensor& x, const Tensor& graphs);

/// The same in plain tensor operations: the definition that the kernels are tested against, and the path for other
/// devices and types.
namespace plain {
Tensor normAddActivate(const Tensor& x, const NormState& state, const Tensor& skip, Activation activation);
Tensor convolveChannels(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride);
Tensor applyGains(const Tensor& x, const Tensor& joint, const Tensor& frame, const Tensor& channel);
Tensor gatherByChannel(const Tensor& x, const Tensor& graphs);
} // namespace plain

} // namespace kinelens::engine::ops
