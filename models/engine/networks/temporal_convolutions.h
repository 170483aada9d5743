#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

/// Mixes each joint's features over time: [N, V, T, C] to [N, V, T / stride, C].
class TemporalLayer : public Layer {
public:
    virtual Tensor forward(const Tensor& x) const = 0;
};

inline constexpr std::int64_t temporalTaps = 9;

/// A plain convolution. The teachers' has 9 taps, and so 9 C C weights.
class FullTemporalConvolution : public TemporalLayer {
public:
    FullTemporalConvolution(std::int64_t channels, std::int64_t stride, Initialiser& initialiser,
                            std::int64_t taps = temporalTaps, std::int64_t dilation = 1)
        : stride_(stride), dilation_(dilation),
          filter_(add<Affine>("filter", initialiser.he({channels, channels, 1, taps}, channels * taps), channels)) {}

    Tensor forward(const Tensor& x) const override {
        return ops::convolveFully(x, filter_->weight, filter_->bias, stride_, dilation_);
    }

private:
    std::int64_t stride_;
    std::int64_t dilation_;
    std::shared_ptr<Affine> filter_;
};

/// The students' light-TCN, a 9x1 convolution for each channel and then a 1x1: 9 C + C C weights.
class LightTemporalConvolution : public TemporalLayer {
public:
    LightTemporalConvolution(std::int64_t channels, std::int64_t stride, Initialiser& initialiser)
        : stride_(stride),
          filter_(add<Affine>("filter", initialiser.he({temporalTaps, channels}, temporalTaps), channels)),
          mix_(add<Linear>("mix", initialiser.he({channels, channels}, channels))) {}

    Tensor forward(const Tensor& x) const override {
        return ops::convolveLightly(x, filter_->weight, filter_->bias, mix_->weight, mix_->bias, stride_);
    }

private:
    std::int64_t stride_;
    std::shared_ptr<Affine> filter_;
    std::shared_ptr<Linear> mix_;
};

/// Narrow branches side by side: dilated convolutions and a max pool over 3 frames, each after a 1x1, BN and ReLU, and
/// a bare 1x1. CTR-GCN has two convolutions of 5 taps. ST-GCN++ has four of 3, and ends with BN, ReLU and a 1x1.
class MultiScaleTemporalConvolution : public TemporalLayer {
public:
    enum class Form : std::uint8_t { Ctrgcn, StgcnPlusPlus };

    MultiScaleTemporalConvolution(Form form, std::int64_t channels, std::int64_t stride, Initialiser& initialiser)
        : stride_(stride) {
        const std::int64_t convolutions = form == Form::Ctrgcn ? 2 : 4, taps = form == Form::Ctrgcn ? 5 : 3;
        const std::int64_t width = channels / (convolutions + 2);
        widths_.assign(convolutions + 1, width);
        widths_[0] += channels % (convolutions + 2);
        reduce_ = add<Linear>("reduce", initialiser.he({channels - width, channels}, width));
        reduceNorm_ = add<BatchNorm>("reduce_norm", channels - width);
        for (std::int64_t index = 0; index < convolutions; ++index)
            branches_.push_back(add<FullTemporalConvolution>("branch" + std::to_string(index), widths_[index], stride,
                                                             initialiser, taps, index + 1));
        bare_ = add<Linear>("bare", initialiser.he({width, channels}, width));
        if (form == Form::Ctrgcn) return;
        mixNorm_ = add<BatchNorm>("mix_norm", channels);
        mix_ = add<Linear>("mix", initialiser.he({channels, channels}, channels));
    }

    Tensor forward(const Tensor& x) const override {
        std::vector<Tensor> parts = reduceNorm_->relu(reduce_->forward(x)).split_with_sizes(widths_, 3);
        for (std::size_t index = 0; index < branches_.size(); ++index)
            parts[index] = branches_[index]->forward(parts[index]);
        parts.back() = at::max_pool2d(parts.back().contiguous().permute({0, 3, 1, 2}), {1, 3}, {1, stride_}, {0, 1})
                           .permute({0, 2, 3, 1});
        parts.push_back(bare_->forward(strided(x, stride_)));
        const Tensor joined = at::cat(parts, 3);
        return mix_ ? mix_->forward(mixNorm_->relu(joined)) : joined;
    }

private:
    std::int64_t stride_;
    Shape widths_;                   ///< Of the convolutions and the pool.
    std::shared_ptr<Linear> reduce_; ///< Their 1x1s, as one product.
    std::shared_ptr<BatchNorm> reduceNorm_;
    std::vector<std::shared_ptr<FullTemporalConvolution>> branches_;
    std::shared_ptr<Linear> bare_;
    std::shared_ptr<BatchNorm> mixNorm_;
    std::shared_ptr<Linear> mix_;
};

} // namespace kinelens::engine
