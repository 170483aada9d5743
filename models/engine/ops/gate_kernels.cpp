#include "models/engine/ops/gate_kernels.h"

#include "core/base/kernel.h"

#include <algorithm>
#include <cmath>

namespace kinelens::engine::kernels {
namespace {

float dot(const float* a, const float* b, Index count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (Index at = 0; at < count; ++at)
        sum += a[at] * b[at];
    return sum;
}

void addScaled(float* sum, float factor, const float* values, Index count) {
#pragma omp simd
    for (Index at = 0; at < count; ++at)
        sum[at] += factor * values[at];
}

float gainOf(float logit) {
    return 1 + 1 / (1 + std::exp(-logit));
}

float slopeAt(float gain) {
    return (gain - 1) * (2 - gain);
}

/// A convolution from [length, channels] to one gain at each place.
struct Filter {
    Index taps, length, channels;

    /// `visit` gets the place, where its window starts in the means and in the weights, and the window's size.
    template <typename Visit>
    void forWindows(const Visit& visit) const {
        for (Index place = 0; place < length; ++place) {
            const Index origin = place - taps / 2, first = std::max<Index>(0, origin);
            visit(place, first * channels, (first - origin) * channels,
                  (std::min(length, origin + taps) - first) * channels);
        }
    }

    void forward(const float* means, const float* weight, float bias, float* gains) const {
        forWindows([&](Index place, Index from, Index tap, Index size) {
            gains[place] = gainOf(bias + dot(means + from, weight + tap, size));
        });
    }

    void backward(const float* means, const float* weight, const float* gains, const float* dGains, float* dMeans,
                  float* dWeight, float* dBias) const {
        forWindows([&](Index place, Index from, Index tap, Index size) {
            const float dLogit = dGains[place] * slopeAt(gains[place]);
            addScaled(dMeans + from, dLogit, weight + tap, size);
            addScaled(dWeight + tap, dLogit, means + from, size);
            *dBias += dLogit;
        });
    }
};

float shareOf(Index count) {
    return 1 / static_cast<float>(count);
}

} // namespace

// Each gate's mean is taken with the earlier gains as weights, so x is multiplied only once, at the end.
KINELENS_WIDE_KERNEL void gate(Extent extent, const float* x, const GateWeights& weights, const GateValues& values,
                               float* y) {
    const Index joints = extent.joints, frames = extent.frames, channels = extent.channels;
    std::fill(values.byJoint, values.hidden, 0.0F);
    for (Index v = 0; v < joints; ++v)
        for (Index t = 0; t < frames; ++t)
            addScaled(values.byJoint + v * channels, shareOf(frames), x + (v * frames + t) * channels, channels);
    Filter{weights.jointTaps, joints, channels}.forward(values.byJoint, weights.joint, *weights.jointBias,
                                                        values.joint);
    for (Index v = 0; v < joints; ++v)
        addScaled(values.byFrame, values.joint[v] * shareOf(joints), x + v * frames * channels, frames * channels);
    Filter{weights.frameTaps, frames, channels}.forward(values.byFrame, weights.frame, *weights.frameBias,
                                                        values.frame);
    for (Index t = 0; t < frames; ++t)
        addScaled(values.overall, values.frame[t] * shareOf(frames), values.byFrame + t * channels, channels);
    for (Index h = 0; h < weights.squeezed; ++h)
        values.hidden[h] =
            std::max(weights.squeezeBias[h] + dot(weights.squeeze + h * channels, values.overall, channels), 0.0F);
    for (Index c = 0; c < channels; ++c)
        values.channel[c] =
            gainOf(weights.exciteBias[c] + dot(weights.excite + c * weights.squeezed, values.hidden, weights.squeezed));

    const float* channel = values.channel;
    for (Index v = 0, at = 0; v < joints; ++v)
        for (Index t = 0; t < frames; ++t, at += channels) {
            const float gain = values.joint[v] * values.frame[t];
#pragma omp simd
            for (Index c = 0; c < channels; ++c)
                y[at + c] = x[at + c] * gain * channel[c];
        }
}

KINELENS_WIDE_KERNEL void gateBackward(Extent extent, const float* x, const GateWeights& weights,
                                       const GateValues& values, const float* dY, const GateValues& dValues,
                                       const GateWeights& dWeights, float* dX) {
    const Index joints = extent.joints, frames = extent.frames, channels = extent.channels, each = frames * channels;
    const float* channel = values.channel;
    std::fill_n(dValues.byJoint, GateValues::sizeFor(extent), 0.0F);
    // dY x, summed over each joint's frames and each frame's joints with the other's gains, gives all three gradients.
    for (Index v = 0, at = 0; v < joints; ++v)
        for (Index t = 0; t < frames; ++t, at += channels) {
            float *ofJoint = dValues.byJoint + v * channels, *ofFrame = dValues.byFrame + t * channels;
            const float jointGain = values.joint[v], frameGain = values.frame[t];
#pragma omp simd
            for (Index c = 0; c < channels; ++c) {
                const float product = dY[at + c] * x[at + c];
                ofJoint[c] += product * frameGain;
                ofFrame[c] += product * jointGain;
            }
        }
    for (Index v = 0; v < joints; ++v) {
        dValues.joint[v] = dot(dValues.byJoint + v * channels, channel, channels);
        addScaled(dValues.channel, values.joint[v], dValues.byJoint + v * channels, channels);
    }
    for (Index t = 0; t < frames; ++t)
        dValues.frame[t] = dot(dValues.byFrame + t * channels, channel, channels);
    std::fill(dValues.byJoint, dValues.overall, 0.0F);

    for (Index c = 0; c < channels; ++c) {
        const float dLogit = dValues.channel[c] * slopeAt(channel[c]);
        addScaled(dValues.hidden, dLogit, weights.excite + c * weights.squeezed, weights.squeezed);
        addScaled(dWeights.excite + c * weights.squeezed, dLogit, values.hidden, weights.squeezed);
        dWeights.exciteBias[c] += dLogit;
    }
    for (Index h = 0; h < weights.squeezed; ++h) {
        const float dSum = values.hidden[h] > 0 ? dValues.hidden[h] : 0;
        addScaled(dValues.overall, dSum, weights.squeeze + h * channels, channels);
        addScaled(dWeights.squeeze + h * channels, dSum, values.overall, channels);
        dWeights.squeezeBias[h] += dSum;
    }
    for (Index t = 0; t < frames; ++t) {
        dValues.frame[t] += shareOf(frames) * dot(dValues.overall, values.byFrame + t * channels, channels);
        addScaled(dValues.byFrame + t * channels, values.frame[t] * shareOf(frames), dValues.overall, channels);
    }
    Filter{weights.frameTaps, frames, channels}.backward(values.byFrame, weights.frame, values.frame, dValues.frame,
                                                         dValues.byFrame, dWeights.frame, dWeights.frameBias);
    for (Index v = 0; v < joints; ++v)
        dValues.joint[v] += shareOf(joints) * dot(dValues.byFrame, x + v * each, each);
    Filter{weights.jointTaps, joints, channels}.backward(values.byJoint, weights.joint, values.joint, dValues.joint,
                                                         dValues.byJoint, dWeights.joint, dWeights.jointBias);

    for (Index v = 0, at = 0; v < joints; ++v)
        for (Index t = 0; t < frames; ++t, at += channels) {
            const float gain = values.joint[v] * values.frame[t], inFrame = values.joint[v] * shareOf(joints);
            const float *ofJoint = dValues.byJoint + v * channels, *ofFrame = dValues.byFrame + t * channels;
#pragma omp simd
            for (Index c = 0; c < channels; ++c)
                dX[at + c] = dY[at + c] * gain * channel[c] + inFrame * ofFrame[c] + shareOf(frames) * ofJoint[c];
        }
}

} // namespace kinelens::engine::kernels
