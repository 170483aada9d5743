#pragma once

// The inner loops of the fused operations, for one sample of [joints, frames, channels]. Gradients are written
// `dName`.

#include "models/engine/ops/product.h"

namespace kinelens::engine::kernels {

struct Extent {
    std::int64_t joints;
    std::int64_t frames;
    std::int64_t channels;

    std::int64_t rows() const { return joints * frames; }
    std::int64_t size() const { return rows() * channels; }
};

/// Each channel's mean, and its mean squared deviation.
void moments(Extent extent, const float* x, float* mean, float* variance);

enum class Activation : std::uint8_t { None, Relu, Elu };

/// y = activation(x scale + shift + skip). `skip` may be null.
void scaleAddActivate(Extent extent, const float* x, const float* scale, const float* shift, const float* skip,
                      Activation activation, float* y);

/// dSum = dY times the slope at y. Also its sum, and its sum weighted by (x - mean), for each channel.
/// With no activation dSum is dY, and is not written.
void activateBackward(Extent extent, const float* dY, const float* y, Activation activation, const float* x,
                      const float* mean, float* dSum, float* total, float* weightedTotal);

/// result = a aScale + b bScale + shift, with factors for each channel.
void blend(Extent extent, const float* a, const float* aScale, const float* b, const float* bScale, const float* shift,
           float* result);

inline constexpr Index lightTaps = 9;

/// Filters each channel over time with its own column of `weight` [lightTaps, channels]. `padded` holds all that the
/// taps meet.
void filterChannels(const float* padded, Index stride, const float* weight, const float* bias, Matrix y);
void addFilterGradient(const float* padded, Index stride, Matrix dY, float* dWeight);

/// `graphs` is [joints, joints, channels].
void gatherByChannel(Extent extent, const float* x, const float* graphs, float* y);
void gatherByChannelBackward(Extent extent, const float* x, const float* graphs, const float* dY, float* dX,
                             float* dGraphs);

} // namespace kinelens::engine::kernels
