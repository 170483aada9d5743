// The networks whose features lie on the joints alone. They differ only in the layers of their blocks.

#include "models/engine/networks/adaptive_graph_convolution.h"
#include "models/engine/networks/channel_graph_convolution.h"
#include "models/engine/networks/partitioned_graph_convolution.h"
#include "models/engine/networks/skeleton_frame.h"

namespace kinelens::engine {
namespace {

struct Design {
    std::function<std::shared_ptr<SpatialLayer>(std::int64_t inputs, std::int64_t outputs, const Tensor& body,
                                                Initialiser&)>
        spatial;
    Gates gates;
    std::function<std::shared_ptr<TemporalLayer>(std::int64_t channels, std::int64_t stride, Initialiser&)> temporal;
    InputNorm::People people = InputNorm::People::Apart;
};

/// A maker of the layer, with its first arguments fixed.
template <typename Made, typename... Fixed>
auto layer(Fixed... fixed) {
    return [=](auto&&... rest) { return std::make_shared<Made>(fixed..., rest...); };
}

class Block : public Layer {
public:
    Block(const Design& design, const BlockShape& shape, const Tensor& body, Initialiser& initialiser)
        : spatial_(register_module("spatial", design.spatial(shape.inputs, shape.outputs, body, initialiser))),
          tail_(add<BlockTail>("tail", shape, design.gates, design.temporal(shape.outputs, shape.stride, initialiser),
                               initialiser)) {}

    Tensor forward(const Tensor& x, const Pass& pass, Insight& insight) const {
        return tail_->forward(x, spatial_->forward(x, pass.explain ? &insight.graph : nullptr), pass, insight);
    }

private:
    std::shared_ptr<SpatialLayer> spatial_;
    std::shared_ptr<BlockTail> tail_;
};

class GraphNetwork : public TorchNetwork {
public:
    GraphNetwork(const Design& design, const NetworkSpec& spec, Initialiser& initialiser)
        : dropout_(spec.dropout), inputNorm_(add<InputNorm>("input_norm", spec, design.people)) {
        const Tensor body = toTensor(arrayNamed(spec.constants, "graph"));
        for (const BlockShape& shape : blockShapes(spec))
            blocks_.push_back(
                add<Block>("block" + std::to_string(blocks_.size() + 1), design, shape, body, initialiser));
        classifier_ =
            add<Linear>("classifier", firstClassifierWeight(spec.classes, spec.sizes.at("widths").back(), initialiser));
    }

    Output forward(const NamedTensors& inputs, const Pass& pass) override {
        const Tensor& skeleton = inputs.at("skeleton"); // [N, T, M, V, C]
        std::vector<Insight> insights(blocks_.size());
        const auto blocks = [&](std::vector<Tensor>& x) {
            for (std::size_t index = 0; index < blocks_.size(); ++index)
                x[0] = blocks_[index]->forward(x[0], pass, insights[index]);
        };
        const Tensor features =
            Bodies({skeleton}, pass, dropout_).pooled({inputNorm_->fold(skeleton)}, is_training(), blocks);
        return {.logits = classifier_->forward(features),
                .features = features,
                .explanation = pass.explain ? explanationOf(insights, skeleton) : NamedTensors()};
    }

private:
    double dropout_;
    std::shared_ptr<InputNorm> inputNorm_;
    std::vector<std::shared_ptr<Block>> blocks_;
    std::shared_ptr<Linear> classifier_;
};

NetworkFactory factoryOf(const Design& design) {
    return [design](const NetworkSpec& spec, Initialiser& initialiser) {
        return std::make_unique<GraphNetwork>(design, spec, initialiser);
    };
}

} // namespace

Architectures graphNetworks() {
    using Adaptive = AdaptiveGraphConvolution;
    using Partitioned = PartitionedGraphConvolution;
    using MultiScale = MultiScaleTemporalConvolution;
    const auto full = layer<FullTemporalConvolution>();
    constexpr auto alike = InputNorm::People::Alike;
    return {
        {"agcn", factoryOf({layer<Adaptive>(Adaptive::Form::Agcn), Gates::No, full})},
        {"aagcn", factoryOf({layer<Adaptive>(Adaptive::Form::Aagcn), Gates::Yes, full})},
        {"agcnnet", factoryOf({layer<Adaptive>(Adaptive::Form::Aagcn), Gates::Yes, layer<LightTemporalConvolution>()})},
        {"stgcn", factoryOf({layer<Partitioned>(Partitioned::Form::Stgcn), Gates::No, full, alike})},
        {"stgcnpp", factoryOf({layer<Partitioned>(Partitioned::Form::StgcnPlusPlus), Gates::No,
                               layer<MultiScale>(MultiScale::Form::StgcnPlusPlus), alike})},
        {"ctrgcn",
         factoryOf({layer<ChannelGraphConvolution>(), Gates::No, layer<MultiScale>(MultiScale::Form::Ctrgcn)})},
    };
}

} // namespace kinelens::engine
