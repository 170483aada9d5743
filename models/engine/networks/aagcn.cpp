// AAGCN (Shi et al. 2020) and its student AGCNNet (Yang and Mu), which differ only in their temporal convolution.

#include "models/engine/networks/adaptive_graph_convolution.h"
#include "models/engine/networks/attention_gates.h"
#include "models/engine/networks/temporal_convolutions.h"
#include "models/engine/networks/torch_network.h"

namespace kinelens::engine {
namespace {

template <typename Temporal>
class Block : public Layer {
public:
    Block(std::int64_t inputs, std::int64_t outputs, std::int64_t stride, bool hasSkip, const Tensor& body,
          Initialiser& initialiser)
        : spatial_(add<AdaptiveGraphConvolution>("spatial", inputs, outputs, body, initialiser)),
          gates_(add<AttentionGates>("gates", outputs, body.size(1), initialiser)),
          temporal_(add<Temporal>("temporal", outputs, stride, initialiser)), norm_(add<BatchNorm>("norm", outputs)),
          skip_(hasSkip ? add<Skip>("skip", inputs, outputs, stride, initialiser) : nullptr) {}

    /// The block's output, with the gates that shaped it.
    AttentionGates::Result forward(const Tensor& x) const {
        AttentionGates::Result result = gates_->forward(spatial_->forward(x));
        const Tensor skipped = skip_ ? skip_->forward(x) : at::zeros({}, x.options());
        result.y = norm_->addRelu(temporal_->forward(result.y), skipped);
        return result;
    }

private:
    std::shared_ptr<AdaptiveGraphConvolution> spatial_;
    std::shared_ptr<AttentionGates> gates_;
    std::shared_ptr<Temporal> temporal_;
    std::shared_ptr<BatchNorm> norm_;
    std::shared_ptr<Skip> skip_;
};

template <typename Temporal>
class AdaptiveGraphNetwork : public TorchNetwork {
public:
    AdaptiveGraphNetwork(const NetworkSpec& spec, Initialiser& initialiser) {
        const Tensor body = toTensor(arrayNamed(spec.constants, "graph"));
        const auto& widths = spec.sizes.at("widths");
        const auto& strides = spec.sizes.at("strides");
        std::int64_t width = spec.sizes.at("coordinates").at(0);
        inputNorm_ = add<BatchNorm>("input_norm", spec.sizes.at("people").at(0) * body.size(1) * width);
        for (std::size_t index = 0; index < widths.size(); ++index) {
            blocks_.push_back(add<Block<Temporal>>("block" + std::to_string(index + 1), width, widths[index],
                                                   strides.at(index), index > 0, body, initialiser));
            width = widths[index];
        }
        // Scaled by the larger side: by the classes alone, a few classes would start with huge logits.
        classifier_ = add<Linear>("classifier", initialiser.he({spec.classes, width}, std::max(spec.classes, width)));
    }

    Output forward(const NamedTensors& inputs, bool explain) override {
        const Tensor& skeleton = inputs.at("skeleton"); // [N, T, M, V, C]
        const std::int64_t samples = skeleton.size(0), frames = skeleton.size(1), people = skeleton.size(2);
        Tensor x = inputNorm_->forward(skeleton.flatten(2)).view(skeleton.sizes());
        x = x.permute({0, 2, 3, 1, 4}).flatten(0, 1).contiguous(); // [N M, V, T, C]

        std::vector<Tensor> jointGates;
        std::vector<Tensor> frameGates;
        for (const auto& block : blocks_) {
            const AttentionGates::Result result = block->forward(x);
            x = result.y;
            if (!explain) continue;
            jointGates.push_back(result.joint.view({samples, people, -1}));
            frameGates.push_back(at::upsample_linear1d(result.frame.view({samples, people, -1}), {frames}, false));
        }

        Output output;
        output.features = x.view({samples, -1, x.size(3)}).mean(1); // over people, joints and frames
        output.logits = classifier_->forward(output.features);
        if (explain) {
            output.explanation["joint_attention"] = at::stack(jointGates, 1); // [N, blocks, M, V]
            output.explanation["frame_attention"] = at::stack(frameGates, 1); // [N, blocks, M, T]
        }
        return output;
    }

private:
    std::shared_ptr<BatchNorm> inputNorm_;
    std::vector<std::shared_ptr<Block<Temporal>>> blocks_;
    std::shared_ptr<Linear> classifier_;
};

} // namespace

std::unique_ptr<TorchNetwork> makeAagcn(const NetworkSpec& spec, Initialiser& initialiser) {
    return std::make_unique<AdaptiveGraphNetwork<FullTemporalConvolution>>(spec, initialiser);
}

std::unique_ptr<TorchNetwork> makeAgcnNet(const NetworkSpec& spec, Initialiser& initialiser) {
    return std::make_unique<AdaptiveGraphNetwork<LightTemporalConvolution>>(spec, initialiser);
}

} // namespace kinelens::engine
