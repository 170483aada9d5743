#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

/// AAGCN's three gates, for joints, then frames, then channels. Each does y <- y (1 + sigmoid(g)), with g computed
/// from a mean of y.
class AttentionGates : public Layer {
public:
    AttentionGates(std::int64_t channels, std::int64_t joints, Initialiser& initialiser) {
        const std::int64_t jointTaps = joints % 2 == 1 ? joints : joints - 1;
        const std::int64_t squeezed = channels / 2;
        joint_ = add<Affine>("joint", initialiser.he({jointTaps, channels}, (channels + 1) * jointTaps), 1);
        frame_ = add<Affine>("frame", at::zeros({9, channels}), 1);
        squeeze_ = add<Linear>("squeeze", initialiser.he({squeezed, channels}, channels));
        excite_ = add<Linear>("excite", at::zeros({channels, squeezed}));
    }

    struct Result {
        Tensor y;
        Tensor joint;   ///< [N, V], from 0 to 1
        Tensor frame;   ///< [N, T]
        Tensor channel; ///< [N, C]
    };

    Result forward(const Tensor& x) const {
        const std::int64_t samples = x.size(0), frames = x.size(2);
        // Each gate's mean is taken with the earlier gains as weights, so x is multiplied only once, at the end.
        const Tensor byJoint = x.sum(2) / frames; // [N, V, C]
        const Tensor joint = convolveToOne(byJoint, *joint_).sigmoid();
        const Tensor byFrame = weightedMean(x.flatten(2), 1 + joint).view({samples, frames, -1}); // [N, T, C]
        const Tensor frame = convolveToOne(byFrame, *frame_).sigmoid();
        const Tensor channel = excite_->forward(squeeze_->forward(weightedMean(byFrame, 1 + frame)).relu()).sigmoid();
        return {.y = ops::applyGains(x, 1 + joint, 1 + frame, 1 + channel),
                .joint = joint,
                .frame = frame,
                .channel = channel};
    }

private:
    /// [N, L, C] and [N, L] to [N, C]
    static Tensor weightedMean(const Tensor& x, const Tensor& weights) {
        return at::bmm((weights / x.size(1)).unsqueeze(1), x).squeeze(1);
    }

    /// A 1-D convolution from [N, L, C] to [N, L], with a filter of [taps, C].
    static Tensor convolveToOne(const Tensor& x, const Affine& filter) {
        return ops::convolveChannels(x.unsqueeze(1), filter.weight, at::zeros({x.size(2)}, x.options()), 1)
                   .sum(3)
                   .squeeze(1) +
               filter.bias;
    }

    std::shared_ptr<Affine> joint_;
    std::shared_ptr<Affine> frame_;
    std::shared_ptr<Linear> squeeze_;
    std::shared_ptr<Linear> excite_;
};

} // namespace kinelens::engine
