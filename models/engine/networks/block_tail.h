#pragma once

#include "models/engine/networks/attention_gates.h"
#include "models/engine/networks/temporal_convolutions.h"

namespace kinelens::engine {

struct BlockShape {
    std::int64_t inputs;
    std::int64_t outputs;
    std::int64_t stride;
    std::int64_t joints;
    bool first; ///< The first block has no skip and no dropout.
    double dropout = 0;
    std::int64_t skipTaps = 1;   ///< The published DGNN has 9.
    bool reluBeforeSkip = false; ///< As in pyskl's CTR-GCN.
};

/// What one block attended to: its gates or, where it has none, the mean of its output.
struct Insight {
    Tensor joint;   ///< [N, V]
    Tensor frame;   ///< [N, T]
    Tensor channel; ///< [N, C]
    Tensor graph;   ///< [N or 1, from, to]
};

enum class Gates : bool { No, Yes };

/// What follows the spatial layer in every block: ReLU(dropout(BN(temporal(gates(y)))) + skip(x)).
class BlockTail : public Layer {
public:
    BlockTail(const BlockShape& shape, Gates gates, std::shared_ptr<TemporalLayer> temporal, Initialiser& initialiser)
        : dropout_(shape.first ? 0 : shape.dropout), reluBeforeSkip_(shape.reluBeforeSkip),
          gates_(gates == Gates::Yes ? add<AttentionGates>("gates", shape.outputs, shape.joints, initialiser)
                                     : nullptr),
          temporal_(register_module("temporal", std::move(temporal))), norm_(add<BatchNorm>("norm", shape.outputs)),
          skip_(shape.first
                    ? nullptr
                    : add<Skip>("skip", shape.inputs, shape.outputs, shape.stride, initialiser, shape.skipTaps)) {}

    /// `x` is the block's input, and `y` what the spatial layer made of it.
    Tensor forward(const Tensor& x, Tensor y, const Pass& pass, Insight& insight) const {
        if (gates_) {
            const ops::Gated gated = gates_->forward(y);
            y = gated.y;
            insight.joint = gated.joint;
            insight.frame = gated.frame;
            insight.channel = gated.channel;
        }
        y = temporal_->forward(y);
        const Tensor skipped = skip_ ? skip_->forward(x) : Tensor();
        const auto finish = [&](const Tensor& main) { return (skip_ ? main + skipped : main).relu(); };
        if (dropout_ > 0 && pass.noise) {
            y = finish(pass.dropout(norm_->forward(y), dropout_));
        } else if (reluBeforeSkip_) {
            y = finish(norm_->relu(y));
        } else {
            y = norm_->addRelu(y, skipped);
        }
        if (pass.tracing != nullptr) {
            const Tensor evidence = pass.evidenceIn(y);
            insight.joint = evidence.sum({2, 3});
            insight.frame = evidence.sum({1, 3});
            insight.channel = evidence.sum({1, 2});
        } else if (pass.explain && !gates_) {
            insight.joint = y.mean({2, 3});
            insight.frame = y.mean({1, 3});
            insight.channel = y.mean({1, 2});
        }
        return y;
    }

private:
    double dropout_;
    bool reluBeforeSkip_;
    std::shared_ptr<AttentionGates> gates_;
    std::shared_ptr<TemporalLayer> temporal_;
    std::shared_ptr<BatchNorm> norm_;
    std::shared_ptr<Skip> skip_;
};

} // namespace kinelens::engine
