#pragma once

#include "models/engine/networks/spatial_layer.h"

namespace kinelens::engine {

/// CTR-GCN's spatial layer, which refines a shared graph P for each channel. With p and q projections of x's mean over
/// time, and z a projection of x, for each of K parts:
///   R_k[u, v, c] = alpha e_k(tanh(p_k[u] - q_k[v]))[c] + P_k[u, v]
///   y[u, t, c]   = ReLU(BN(sum over k and v of R_k[u, v, c] z_k[v, t, c]) + skip(x))
class ChannelGraphConvolution : public SpatialLayer {
public:
    ChannelGraphConvolution(std::int64_t inputs, std::int64_t outputs, const Tensor& body, Initialiser& initialiser)
        : graph_(register_parameter("graph", body.clone())), alpha_(register_parameter("alpha", at::zeros({1}))) {
        const std::int64_t parts = body.size(0);
        const std::int64_t embedded = inputs < 16 ? 8 : inputs / 8;
        embed_ = add<Linear>("embed", initialiser.he({2 * parts * embedded, inputs}, embedded));
        projection_ = add<Linear>("projection", initialiser.he({parts * outputs, inputs}, outputs));
        for (std::int64_t k = 0; k < parts; ++k)
            expansions_.push_back(
                add<Linear>("expansion" + std::to_string(k), initialiser.he({outputs, embedded}, outputs)));
        norm_ = add<BatchNorm>("norm", outputs, 1e-6);
        skip_ = add<Skip>("skip", inputs, outputs, 1, initialiser);
    }

    Tensor forward(const Tensor& x, Tensor* graph) const override {
        const std::int64_t parts = graph_.size(0);
        const std::vector<Tensor> pq = embed_->forward(x.mean(2)).chunk(2 * parts, 2); // each [N, V, E]
        const std::vector<Tensor> weights = projection_->weight.chunk(parts), biases = projection_->bias.chunk(parts);
        Tensor sum;
        for (std::int64_t k = 0; k < parts; ++k) {
            const Tensor differences = (pq[k].unsqueeze(2) - pq[parts + k].unsqueeze(1)).tanh(); // [N, V, V, E]
            const Tensor refined =
                at::linear(differences, alpha_ * expansions_[k]->weight, alpha_ * expansions_[k]->bias) +
                graph_[k].unsqueeze(2);
            const Tensor part = ops::gatherByChannel(at::linear(x, weights[k], biases[k]), refined);
            sum = k == 0 ? part : sum + part;
            if (graph != nullptr) *graph = k == 0 ? refined.mean(3).mT() : *graph + refined.mean(3).mT();
        }
        return norm_->addRelu(sum, skip_->forward(x));
    }

private:
    Tensor graph_;
    Tensor alpha_;
    std::shared_ptr<Linear> embed_; ///< Every p_k, then every q_k.
    std::shared_ptr<Linear> projection_;
    std::vector<std::shared_ptr<Linear>> expansions_;
    std::shared_ptr<BatchNorm> norm_;
    std::shared_ptr<Skip> skip_;
};

} // namespace kinelens::engine
