#pragma once

// The inner loops of the fused operations, for one sample of [joints, frames, channels]. Gradients are written
// `dName`. Sums over samples are left to the caller, so that results do not depend on the number of threads.

#include <cstdint>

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

/// y = ReLU or ELU of (x scale + shift + skip). `skip` may be null.
void scaleAddActivate(Extent extent, const float* x, const float* scale, const float* shift, const float* skip,
                      bool elu, float* y);

/// dSum = dY times the slope at y. Also its sum, and its sum weighted by (x - mean), for each channel.
void activateBackward(Extent extent, const float* dY, const float* y, bool elu, const float* x, const float* mean,
                      float* dSum, float* total, float* weightedTotal);

/// result = a aScale + b bScale + shift, with factors for each channel.
void blend(Extent extent, const float* a, const float* aScale, const float* b, const float* bScale, const float* shift,
           float* result);

struct Taps {
    const float* weight; ///< [count, channels]
    std::int64_t count;
    std::int64_t stride;

    std::int64_t outputFrames(std::int64_t frames) const { return (frames - 1) / stride + 1; }
};

void convolveChannels(Extent extent, const float* x, Taps taps, const float* bias, float* y);
void convolveChannelsBackward(Extent extent, const float* x, Taps taps, const float* dY, float* dX, float* dWeight,
                              float* dBias);

/// `graphs` is [joints, joints, channels].
void gatherByChannel(Extent extent, const float* x, const float* graphs, float* y);
void gatherByChannelBackward(Extent extent, const float* x, const float* graphs, const float* dY, float* dX,
                             float* dGraphs);

template <typename Value>
struct Gains {
    Value* joint;
    Value* frame;
    Value* channel;
};

void applyGains(Extent extent, const float* x, Gains<const float> gains, float* y);
void applyGainsBackward(Extent extent, const float* x, Gains<const float> gains, const float* dY, float* dX,
                        Gains<float> dGains);

} // namespace kinelens::engine::kernels
