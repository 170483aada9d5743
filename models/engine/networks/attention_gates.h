#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

/// AAGCN's three gates, for joints, then frames, then channels. Each does y <- y (1 + sigmoid(g)), with g computed
/// from a mean of y: by a convolution along the joints, by one along the frames, and by two linear layers.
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

    ops::Gated forward(const Tensor& x) const {
        return ops::gate(x, {joint_->weight, joint_->bias, frame_->weight, frame_->bias, squeeze_->weight,
                             squeeze_->bias, excite_->weight, excite_->bias});
    }

private:
    std::shared_ptr<Affine> joint_;
    std::shared_ptr<Affine> frame_;
    std::shared_ptr<Linear> squeeze_;
    std::shared_ptr<Linear> excite_;
};

} // namespace kinelens::engine
