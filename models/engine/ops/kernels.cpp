#include "models/engine/ops/kernels.h"

#include "core/base/kernel.h"
#include "models/engine/ops/fast_exp.h"

#include <algorithm>

namespace kinelens::engine::kernels {

KINELENS_WIDE_KERNEL void moments(Extent extent, const float* x, float* mean, float* variance) {
    // In one pass, around the first row, which is near enough to the mean for the difference of squares.
    const Index channels = extent.channels;
    const float share = 1.0F / static_cast<float>(extent.rows());
    std::fill_n(mean, channels, 0.0F);
    std::fill_n(variance, channels, 0.0F);
    for (Index at = 0; at < extent.size(); at += channels)
#pragma omp simd
        for (Index c = 0; c < channels; ++c) {
            const float off = x[at + c] - x[c];
            mean[c] += off;
            variance[c] += off * off;
        }
    for (Index c = 0; c < channels; ++c) {
        const float off = mean[c] * share;
        variance[c] = std::max(variance[c] * share - off * off, 0.0F);
        mean[c] = x[c] + off;
    }
}

KINELENS_WIDE_KERNEL void scaleAddActivate(Extent extent, const float* x, const float* scale, const float* shift,
                                           const float* skip, Activation activation, float* y) {
    const auto run = [&](auto activate) {
        const float* added = skip != nullptr ? skip : x;
        const float share = skip != nullptr ? 1 : 0;
        for (Index at = 0; at < extent.size(); at += extent.channels)
#pragma omp simd
            for (Index c = 0; c < extent.channels; ++c)
                y[at + c] = activate(x[at + c] * scale[c] + shift[c] + share * added[at + c]);
    };
    if (activation == Activation::None)
        run([](float sum) { return sum; });
    else if (activation == Activation::Elu)
        run([](float sum) { return (sum < 0 ? 0 : sum) + (expOfNegative(sum < 0 ? sum : 0) - 1); });
    else
        run([](float sum) { return sum < 0 ? 0 : sum; });
}

KINELENS_WIDE_KERNEL void activateBackward(Extent extent, const float* dY, const float* y, Activation activation,
                                           const float* x, const float* mean, float* dSum, float* total,
                                           float* weightedTotal) {
    const float belowZero = activation == Activation::Elu ? 1 : 0; // there ELU's slope is y + 1, and ReLU's y
    std::fill_n(total, extent.channels, 0.0F);
    std::fill_n(weightedTotal, extent.channels, 0.0F);
    const auto run = [&](auto passedAt) {
        for (Index at = 0; at < extent.size(); at += extent.channels)
#pragma omp simd
            for (Index c = 0; c < extent.channels; ++c) {
                const float passed = passedAt(at + c);
                total[c] += passed;
                weightedTotal[c] += passed * (x[at + c] - mean[c]);
            }
    };
    if (activation == Activation::None)
        run([&](Index at) { return dY[at]; });
    else
        run([&](Index at) {
            const float slope = y[at] + belowZero;
            return dSum[at] = dY[at] * (y[at] > 0 ? 1 : slope);
        });
}

KINELENS_WIDE_KERNEL void blend(Extent extent, const float* a, const float* aScale, const float* b, const float* bScale,
                                const float* shift, float* result) {
    for (Index at = 0; at < extent.size(); at += extent.channels)
#pragma omp simd
        for (Index c = 0; c < extent.channels; ++c)
            result[at + c] = a[at + c] * aScale[c] + b[at + c] * bScale[c] + shift[c];
}

KINELENS_WIDE_KERNEL void filterChannels(const float* padded, Index stride, const float* weight, const float* bias,
                                         Matrix y) {
    const Index channels = y.columns;
    for (Index t = 0; t < y.rows; ++t, padded += stride * channels) {
        float* row = y.row(t);
#pragma omp simd
        for (Index c = 0; c < channels; ++c) {
            float sum = bias[c];
#pragma GCC unroll 9
            for (Index k = 0; k < lightTaps; ++k)
                sum += padded[k * channels + c] * weight[k * channels + c];
            row[c] = sum;
        }
    }
}

KINELENS_WIDE_KERNEL void addFilterGradient(const float* padded, Index stride, Matrix dY, float* dWeight) {
    const Index channels = dY.columns, step = stride * channels;
    const auto addFrames = [&]<Index count>(Index first) {
        const float* rows = dY.row(first);
        for (Index k = 0; k < lightTaps; ++k) {
            const float* inputs = padded + first * step + k * channels;
#pragma omp simd
            for (Index c = 0; c < channels; ++c) {
                float sum = 0;
#pragma GCC unroll 4
                for (Index t = 0; t < count; ++t)
                    sum += rows[t * channels + c] * inputs[t * step + c];
                dWeight[k * channels + c] += sum;
            }
        }
    };
    Index t = 0;
    for (; t + 4 <= dY.rows; t += 4)
        addFrames.operator()<4>(t);
    for (; t < dY.rows; ++t)
        addFrames.operator()<1>(t);
}

KINELENS_WIDE_KERNEL void gatherByChannel(Extent extent, const float* x, const float* graphs, float* y) {
    const Index channels = extent.channels, perJoint = extent.frames * channels;
    std::fill_n(y, extent.size(), 0.0F);
    for (Index to = 0; to < extent.size(); to += perJoint)
        for (Index from = 0; from < extent.size(); from += perJoint, graphs += channels)
            for (Index at = 0; at < perJoint; at += channels)
#pragma omp simd
                for (Index c = 0; c < channels; ++c)
                    y[to + at + c] += graphs[c] * x[from + at + c];
}

KINELENS_WIDE_KERNEL void gatherByChannelBackward(Extent extent, const float* x, const float* graphs, const float* dY,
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

} // namespace kinelens::engine::kernels
