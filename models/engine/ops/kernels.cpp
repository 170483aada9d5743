#include "models/engine/ops/kernels.h"

#include "core/base/kernel.h"
#include "models/engine/ops/fast_exp.h"

#include <algorithm>

namespace kinelens::engine::kernels {
namespace {

using Index = std::int64_t;

/// The taps of one output frame that fall inside the clip, and the input frame under tap 0.
struct Window {
    Index origin;
    Index firstTap;
    Index endTap;
};

Window windowAt(Index outputFrame, Taps taps, Index frames) {
    const Index origin = outputFrame * taps.stride - taps.count / 2;
    return {.origin = origin, .firstTap = std::max<Index>(0, -origin), .endTap = std::min(taps.count, frames - origin)};
}

} // namespace

KINELENS_KERNEL void moments(Extent extent, const float* x, float* mean, float* variance) {
    const Index channels = extent.channels;
    const float share = 1.0F / static_cast<float>(extent.rows());
    std::fill_n(mean, channels, 0.0F);
    std::fill_n(variance, channels, 0.0F);
    for (Index at = 0; at < extent.size(); at += channels)
#pragma omp simd
        for (Index c = 0; c < channels; ++c)
            mean[c] += x[at + c] * share;
    for (Index at = 0; at < extent.size(); at += channels)
#pragma omp simd
        for (Index c = 0; c < channels; ++c)
            variance[c] += (x[at + c] - mean[c]) * (x[at + c] - mean[c]) * share;
}

KINELENS_KERNEL void scaleAddActivate(Extent extent, const float* x, const float* scale, const float* shift,
                                      const float* skip, bool elu, float* y) {
    const auto run = [&](auto activate) {
        const float* added = skip != nullptr ? skip : x;
        const float share = skip != nullptr ? 1 : 0;
        for (Index at = 0; at < extent.size(); at += extent.channels)
#pragma omp simd
            for (Index c = 0; c < extent.channels; ++c)
                y[at + c] = activate(x[at + c] * scale[c] + shift[c] + share * added[at + c]);
    };
    if (elu)
        run([](float sum) { return (sum < 0 ? 0 : sum) + (expOfNegative(sum < 0 ? sum : 0) - 1); });
    else
        run([](float sum) { return sum < 0 ? 0 : sum; });
}

KINELENS_KERNEL void activateBackward(Extent extent, const float* dY, const float* y, bool elu, const float* x,
                                      const float* mean, float* dSum, float* total, float* weightedTotal) {
    const float belowZero = elu ? 1 : 0; // there ELU's slope is y + 1, and ReLU's y
    std::fill_n(total, extent.channels, 0.0F);
    std::fill_n(weightedTotal, extent.channels, 0.0F);
    for (Index at = 0; at < extent.size(); at += extent.channels)
#pragma omp simd
        for (Index c = 0; c < extent.channels; ++c) {
            const float slope = y[at + c] + belowZero;
            const float passed = dY[at + c] * (y[at + c] > 0 ? 1 : slope);
            dSum[at + c] = passed;
            total[c] += passed;
            weightedTotal[c] += passed * (x[at + c] - mean[c]);
        }
}

KINELENS_KERNEL void blend(Extent extent, const float* a, const float* aScale, const float* b, const float* bScale,
                           const float* shift, float* result) {
    for (Index at = 0; at < extent.size(); at += extent.channels)
#pragma omp simd
        for (Index c = 0; c < extent.channels; ++c)
            result[at + c] = a[at + c] * aScale[c] + b[at + c] * bScale[c] + shift[c];
}

KINELENS_KERNEL void convolveChannels(Extent extent, const float* x, Taps taps, const float* bias, float* y) {
    const Index channels = extent.channels;
    for (Index v = 0; v < extent.joints; ++v)
        for (Index t = 0; t < taps.outputFrames(extent.frames); ++t, y += channels) {
            const Window window = windowAt(t, taps, extent.frames);
            std::copy_n(bias, channels, y);
            for (Index k = window.firstTap; k < window.endTap; ++k) {
                const float* input = x + (v * extent.frames + window.origin + k) * channels;
                const float* weight = taps.weight + k * channels;
#pragma omp simd
                for (Index c = 0; c < channels; ++c)
                    y[c] += input[c] * weight[c];
            }
        }
}

KINELENS_KERNEL void convolveChannelsBackward(Extent extent, const float* x, Taps taps, const float* dY, float* dX,
                                              float* dWeight, float* dBias) {
    const Index channels = extent.channels;
    std::fill_n(dX, extent.size(), 0.0F);
    std::fill_n(dWeight, taps.count * channels, 0.0F);
    std::fill_n(dBias, channels, 0.0F);
    for (Index v = 0; v < extent.joints; ++v)
        for (Index t = 0; t < taps.outputFrames(extent.frames); ++t, dY += channels) {
            const Window window = windowAt(t, taps, extent.frames);
#pragma omp simd
            for (Index c = 0; c < channels; ++c)
                dBias[c] += dY[c];
            for (Index k = window.firstTap; k < window.endTap; ++k) {
                const Index at = (v * extent.frames + window.origin + k) * channels;
#pragma omp simd
                for (Index c = 0; c < channels; ++c) {
                    dX[at + c] += dY[c] * taps.weight[k * channels + c];
                    dWeight[k * channels + c] += dY[c] * x[at + c];
                }
            }
        }
}

KINELENS_KERNEL void gatherByChannel(Extent extent, const float* x, const float* graphs, float* y) {
    const Index channels = extent.channels, perJoint = extent.frames * channels;
    std::fill_n(y, extent.size(), 0.0F);
    for (Index to = 0; to < extent.size(); to += perJoint)
        for (Index from = 0; from < extent.size(); from += perJoint, graphs += channels)
            for (Index at = 0; at < perJoint; at += channels)
#pragma omp simd
                for (Index c = 0; c < channels; ++c)
                    y[to + at + c] += graphs[c] * x[from + at + c];
}

KINELENS_KERNEL void gatherByChannelBackward(Extent extent, const float* x, const float* graphs, const float* dY,
                                             float* dX, float* dGraphs) {
    const Index channels = extent.channels, perJoint = extent.frames * channels;
    std::fill_n(dX, extent.size(), 0.0F);
    std::fill_n(dGraphs, extent.joints * extent.joints * channels, 0.0F);
    for (Index to = 0; to < extent.size(); to += perJoint)
        for (Index from = 0; from < extent.size(); from += perJoint, graphs += channels, dGraphs += channels)
            for (Index at = 0; at < perJoint; at += channels)
#pragma omp simd
                for (Index c = 0; c < channels; ++c) {
                    dX[from + at + c] += graphs[c] * dY[to + at + c];
                    dGraphs[c] += x[from + at + c] * dY[to + at + c];
                }
}

KINELENS_KERNEL void applyGains(Extent extent, const float* x, Gains<const float> gains, float* y) {
    for (Index v = 0, at = 0; v < extent.joints; ++v)
        for (Index t = 0; t < extent.frames; ++t, at += extent.channels) {
            const float gain = gains.joint[v] * gains.frame[t];
#pragma omp simd
            for (Index c = 0; c < extent.channels; ++c)
                y[at + c] = x[at + c] * gain * gains.channel[c];
        }
}

KINELENS_KERNEL void applyGainsBackward(Extent extent, const float* x, Gains<const float> gains, const float* dY,
                                        float* dX, Gains<float> dGains) {
    std::fill_n(dGains.joint, extent.joints, 0.0F);
    std::fill_n(dGains.frame, extent.frames, 0.0F);
    std::fill_n(dGains.channel, extent.channels, 0.0F);
    for (Index v = 0, at = 0; v < extent.joints; ++v)
        for (Index t = 0; t < extent.frames; ++t, at += extent.channels) {
            const float gain = gains.joint[v] * gains.frame[t];
            float dGain = 0;
#pragma omp simd reduction(+ : dGain)
            for (Index c = 0; c < extent.channels; ++c) {
                const float product = dY[at + c] * x[at + c];
                dX[at + c] = dY[at + c] * gain * gains.channel[c];
                dGains.channel[c] += product * gain;
                dGain += product * gains.channel[c];
            }
            dGains.joint[v] += dGain * gains.frame[t];
            dGains.frame[t] += dGain * gains.joint[v];
        }
}

} // namespace kinelens::engine::kernels
