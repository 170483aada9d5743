// DGNN (Shi et al. 2019) and its student DGCNNet (Yang and Mu), which keep features on both joints and bones.

#include "models/engine/networks/directed_graph_convolution.h"
#include "models/engine/networks/skeleton_frame.h"

namespace kinelens::engine {
namespace {

/// Joints and bones each have their own gates, temporal convolution and skip.
template <typename Temporal, Gates gates>
class Block : public Layer {
public:
    Block(const BlockShape& shape, const Tensor& incidence, Initialiser& initialiser)
        : spatial_(add<DirectedGraphConvolution>("spatial", shape.inputs, shape.outputs, incidence, initialiser)),
          jointTail_(addTail("joint_tail", shape, initialiser)), boneTail_(addTail("bone_tail", shape, initialiser)) {}

    void forward(Tensor& joints, Tensor& bones, const Pass& pass, Insight& insight) const {
        const auto [newJoints, newBones] = spatial_->forward(joints, bones, pass.explain ? &insight.graph : nullptr);
        Insight ofBones;
        joints = jointTail_->forward(joints, newJoints, pass, insight);
        bones = boneTail_->forward(bones, newBones, pass, ofBones);
        if (!pass.explain) return;
        // A bone counts for the joint that it leads to.
        insight.joint = (insight.joint + ofBones.joint) / 2;
        insight.frame = (insight.frame + ofBones.frame) / 2;
        insight.channel = at::cat({insight.channel, ofBones.channel}, 1);
    }

private:
    std::shared_ptr<BlockTail> addTail(const std::string& name, const BlockShape& shape, Initialiser& initialiser) {
        return add<BlockTail>(name, shape, gates, std::make_shared<Temporal>(shape.outputs, shape.stride, initialiser),
                              initialiser);
    }

    std::shared_ptr<DirectedGraphConvolution> spatial_;
    std::shared_ptr<BlockTail> jointTail_;
    std::shared_ptr<BlockTail> boneTail_;
};

template <typename Temporal, Gates gates>
class DirectedGraphNetwork : public TorchNetwork {
public:
    DirectedGraphNetwork(const NetworkSpec& spec, Initialiser& initialiser)
        : dropout_(spec.dropout), jointNorm_(add<InputNorm>("joint_norm", spec, InputNorm::People::Apart)),
          boneNorm_(add<InputNorm>("bone_norm", spec, InputNorm::People::Apart)) {
        const Tensor incidence = toTensor(arrayNamed(spec.constants, "graph"));
        for (const BlockShape& shape : blockShapes(spec))
            blocks_.push_back(add<Block<Temporal, gates>>("block" + std::to_string(blocks_.size() + 1), shape,
                                                          incidence, initialiser));
        classifier_ = add<Linear>("classifier",
                                  firstClassifierWeight(spec.classes, 2 * spec.sizes.at("widths").back(), initialiser));
    }

    Output forward(const NamedTensors& inputs, const Pass& pass) override {
        const Tensor &skeleton = inputs.at("skeleton"), &bones = inputs.at("bones"); // [N, T, M, V, C]
        std::vector<Insight> insights(blocks_.size());
        const auto blocks = [&](std::vector<Tensor>& x) {
            for (std::size_t index = 0; index < blocks_.size(); ++index)
                blocks_[index]->forward(x[0], x[1], pass, insights[index]);
        };
        const Tensor features =
            Bodies({skeleton, bones}, pass, dropout_)
                .pooled({jointNorm_->fold(skeleton), boneNorm_->fold(bones)}, is_training(), blocks);
        return {.logits = classifier_->forward(features),
                .features = features,
                .explanation = pass.explain ? explanationOf(insights, skeleton) : NamedTensors()};
    }

    static std::unique_ptr<TorchNetwork> make(const NetworkSpec& spec, Initialiser& initialiser) {
        return std::make_unique<DirectedGraphNetwork>(spec, initialiser);
    }

private:
    double dropout_;
    std::shared_ptr<InputNorm> jointNorm_;
    std::shared_ptr<InputNorm> boneNorm_;
    std::vector<std::shared_ptr<Block<Temporal, gates>>> blocks_;
    std::shared_ptr<Linear> classifier_;
};

} // namespace

Architectures directedGraphNetworks() {
    return {{"dgnn", DirectedGraphNetwork<FullTemporalConvolution, Gates::No>::make},
            {"dgcnnet", DirectedGraphNetwork<LightTemporalConvolution, Gates::Yes>::make}};
}

} // namespace kinelens::engine
