#pragma once

#include "models/engine/networks/spatial_layer.h"

namespace kinelens::engine {

/// The spatial layer of ST-GCN and ST-GCN++. Each of K parts has its own projection z_k of x:
///   y = ReLU(BN(sum over k of z_k (A_k * M_k)))       in ST-GCN, where the mask M is learned
///   y = ReLU(BN(sum over k of z_k A_k) + skip(x))     in ST-GCN++, where A itself is
class PartitionedGraphConvolution : public SpatialLayer {
public:
    enum class Form : std::uint8_t { Stgcn, StgcnPlusPlus };

    PartitionedGraphConvolution(Form form, std::int64_t inputs, std::int64_t outputs, const Tensor& body,
                                Initialiser& initialiser)
        : graph_(register_parameter("graph", form == Form::Stgcn ? at::ones_like(body) : body.clone())),
          projection_(
              add<Linear>("projection", initialiser.he({body.size(0) * outputs, inputs}, body.size(0) * outputs))),
          norm_(add<BatchNorm>("norm", outputs)) {
        if (form == Form::Stgcn)
            body_ = register_buffer("body", body.clone());
        else
            skip_ = add<Skip>("skip", inputs, outputs, 1, initialiser);
    }

    Tensor forward(const Tensor& x, Tensor* graph) const override {
        const Tensor graphs = body_.defined() ? body_ * graph_ : graph_; // [K, V, V]
        if (graph != nullptr) *graph = graphs.sum(0, true);
        // Gathering before projecting is the same sum with less work, once the biases are gathered too.
        const Tensor biases = at::mm(graphs.sum(1).t(), projection_->bias.view({graphs.size(0), -1})); // [V, C]
        const Tensor weight = at::cat(projection_->weight.chunk(graphs.size(0)), 1);
        const Tensor sum =
            ops::convolveGraphs({}, x, graphs.unsqueeze(1), weight, at::zeros_like(biases[0])) + biases.unsqueeze(1);
        return skip_ ? norm_->addRelu(sum, skip_->forward(x)) : norm_->relu(sum);
    }

private:
    Tensor graph_;
    Tensor body_;
    std::shared_ptr<Linear> projection_;
    std::shared_ptr<BatchNorm> norm_;
    std::shared_ptr<Skip> skip_;
};

} // namespace kinelens::engine
