#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

/// AAGCN's spatial layer. For each of K parts, joints exchange features along a learned graph plus one that is
/// computed from the sample:
///   G_k = P_k + alpha tanh(a_k(x) . b_k(x) / (E T))
///   y   = ReLU(BN(sum over k of d_k(x G_k)) + skip(x))
class AdaptiveGraphConvolution : public Layer {
public:
    /// `body` is [K, V, V], from joint to joint.
    AdaptiveGraphConvolution(std::int64_t inputs, std::int64_t outputs, const Tensor& body, Initialiser& initialiser)
        : graph_(register_parameter("graph", body.clone())), alpha_(register_parameter("alpha", at::zeros({1}))) {
        const std::int64_t parts = body.size(0);
        const std::int64_t embedded = outputs / 4;
        embed_ = add<Linear>("embed", initialiser.he({2 * parts * embedded, inputs}, embedded));
        for (std::int64_t k = 0; k < parts; ++k)
            projections_.push_back(add<Linear>("projection" + std::to_string(k),
                                               initialiser.he({outputs, inputs}, outputs * inputs * parts)));
        // Starting near zero makes the new layer pass its input through.
        norm_ = add<BatchNorm>("norm", outputs, 1e-6);
        skip_ = add<Skip>("skip", inputs, outputs, 1, initialiser);
    }

    Tensor forward(const Tensor& x) const {
        const std::int64_t samples = x.size(0), joints = x.size(1), frames = x.size(2), parts = graph_.size(0);
        const std::vector<Tensor> ab = embed_->forward(x)
                                           .view({samples, joints, frames, 2, parts, -1})
                                           .permute({3, 4, 0, 1, 2, 5})
                                           .flatten(4)
                                           .unbind(); // twice [K, N, V, T E]
        const Tensor similarity = at::matmul(ab[0], ab[1].mT()) / ab[0].size(3);
        const std::vector<Tensor> graphs = (graph_.unsqueeze(1) + alpha_ * similarity.tanh()).unbind(); // K x [N, V, V]

        Tensor bias = at::zeros_like(projections_[0]->bias);
        for (const auto& projection : projections_)
            bias = bias + projection->bias;
        Tensor sum;
        for (std::int64_t k = 0; k < parts; ++k) {
            const Tensor gathered = at::bmm(graphs[k].mT(), x.flatten(2)).view({-1, x.size(3)}); // [N V T, C]
            const Tensor weight = projections_[k]->weight.t();
            sum = k == 0 ? at::addmm(bias, gathered, weight) : sum.addmm_(gathered, weight);
        }
        return norm_->addRelu(sum.view({samples, joints, frames, -1}), skip_->forward(x));
    }

private:
    Tensor graph_;
    Tensor alpha_;
    std::shared_ptr<Linear> embed_; ///< Every a_k, then every b_k, as one product.
    std::vector<std::shared_ptr<Linear>> projections_;
    std::shared_ptr<BatchNorm> norm_;
    std::shared_ptr<Skip> skip_;
};

} // namespace kinelens::engine
