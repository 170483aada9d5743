#pragma once

#include "models/engine/networks/spatial_layer.h"

namespace kinelens::engine {

/// The spatial layer of AGCN and AAGCN. For each of K parts, joints exchange features along a learned graph P plus one
/// that is computed from the sample:
///   S_k = a_k(x) . b_k(x) / (E T)
///   G_k = A_k + P_k + softmax(S_k)   in AGCN, where the body A stays and P starts near zero
///   G_k = P_k + alpha tanh(S_k)      in AAGCN, where P starts as the body
///   y   = ReLU(BN(sum over k of d_k(x G_k)) + skip(x))
class AdaptiveGraphConvolution : public SpatialLayer {
public:
    enum class Form : std::uint8_t { Agcn, Aagcn };

    /// `body` is [K, V, V], from joint to joint.
    AdaptiveGraphConvolution(Form form, std::int64_t inputs, std::int64_t outputs, const Tensor& body,
                             Initialiser& initialiser)
        : graph_(register_parameter("graph", form == Form::Agcn ? at::full_like(body, 1e-6) : body.clone())) {
        if (form == Form::Agcn)
            body_ = register_buffer("body", body.clone());
        else
            alpha_ = register_parameter("alpha", at::zeros({1}));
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

    Tensor forward(const Tensor& x, Tensor* graph) const override {
        const Tensor similarity = ops::similarity(x, embed_->weight, embed_->bias, graph_.size(0));
        const Tensor graphs = alpha_.defined() ? graph_.unsqueeze(1) + alpha_ * similarity.tanh()
                                               : (body_ + graph_).unsqueeze(1) + similarity.softmax(2); // [K, N, V, V]
        if (graph != nullptr) *graph = graphs.sum(0);

        std::vector<Tensor> weights, biases;
        for (const auto& projection : projections_) {
            weights.push_back(projection->weight);
            biases.push_back(projection->bias);
        }
        return norm_->addRelu(ops::convolveGraphs({}, x, graphs, at::cat(weights, 1), at::stack(biases).sum(0)),
                              skip_->forward(x));
    }

private:
    Tensor graph_;
    Tensor body_;
    Tensor alpha_;
    std::shared_ptr<Linear> embed_; ///< Every a_k, then every b_k, as one product.
    std::vector<std::shared_ptr<Linear>> projections_;
    std::shared_ptr<BatchNorm> norm_;
    std::shared_ptr<Skip> skip_;
};

} // namespace kinelens::engine
