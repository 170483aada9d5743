#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

// Both mix each joint's features over time: [N, V, T, C] to [N, V, T / stride, C].
inline constexpr std::int64_t temporalTaps = 9;

/// The teachers' 9x1 convolution: 9 C C weights.
class FullTemporalConvolution : public Layer {
public:
    FullTemporalConvolution(std::int64_t channels, std::int64_t stride, Initialiser& initialiser)
        : stride_(stride),
          filter_(add<Affine>("filter", initialiser.he({channels, channels, 1, temporalTaps}, channels * temporalTaps),
                              channels)) {}

    Tensor forward(const Tensor& x) const {
        // The permutes copy nothing: [N, V, T, C] is the channels-last form of [N, C, V, T].
        const Shape padding{0, temporalTaps / 2};
        return at::conv2d(x.permute({0, 3, 1, 2}), filter_->weight, filter_->bias, {1, stride_}, padding)
            .permute({0, 2, 3, 1});
    }

private:
    std::int64_t stride_;
    std::shared_ptr<Affine> filter_;
};

/// The students' light-TCN, a 9x1 convolution for each channel and then a 1x1: 9 C + C C weights.
class LightTemporalConvolution : public Layer {
public:
    LightTemporalConvolution(std::int64_t channels, std::int64_t stride, Initialiser& initialiser)
        : stride_(stride),
          filter_(add<Affine>("filter", initialiser.he({temporalTaps, channels}, temporalTaps), channels)),
          mix_(add<Linear>("mix", initialiser.he({channels, channels}, channels))) {}

    Tensor forward(const Tensor& x) const {
        return mix_->forward(ops::convolveChannels(x, filter_->weight, filter_->bias, stride_));
    }

private:
    std::int64_t stride_;
    std::shared_ptr<Affine> filter_;
    std::shared_ptr<Linear> mix_;
};

} // namespace kinelens::engine
