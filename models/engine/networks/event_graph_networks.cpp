// EV-Gait-3DGraph, and the baseline 2DGraph-3DCNN.

#include "models/engine/networks/classifier.h"
#include "models/engine/networks/event_graph_layers.h"

namespace kinelens::engine {
namespace {

class EvGait3dGraph final : public TorchNetwork {
public:
    EvGait3dGraph(const NetworkSpec& spec, Initialiser& initialiser) : slots_(spec.size("slots")) {
        const std::vector<std::int64_t>& widths = spec.sizes.at("widths");
        const GraphKernel kernel{GraphKernel::Kind::Gaussians, spec.size("kernel"), spec.size("even_start") != 0};
        first_ = add<PointConvolution>("first", spec.size("channels"), widths.front(), kernel, initialiser);
        firstNorm_ = add<BatchNorm>("first_norm", widths.front());
        for (std::size_t index = 1; index < widths.size(); ++index)
            blocks_.push_back(add<GraphResidualBlock>("block" + std::to_string(index), widths[index - 1], widths[index],
                                                      kernel, spec.size("residual") != 0, initialiser));
        const std::int64_t flat = slots_ * widths.back(), hidden = spec.size("hidden");
        hidden_ = add<Linear>("hidden", initialiser.glorot({hidden, flat}, hidden + flat));
        hiddenNorm_ = add<BatchNorm>("hidden_norm", hidden);
        classifier_ = add<Classifier>("classifier", spec, hidden, initialiser);
    }

    /// Explains by "stage<s>" [nodes], for the graph and after each pooling.
    Output forward(const NamedTensors& inputs, const Pass& pass) override {
        Output output;
        Tensor x = inputs.at("nodes"); // [nodes, C]
        for (std::size_t index = 0; index <= blocks_.size(); ++index) {
            const GraphStage stage(inputs, index);
            x = index == 0 ? firstNorm_->elu(first_->forward(x, stage.graphs))
                           : blocks_[index - 1]->forward(x, stage.graphs);
            if (pass.explain) output.explanation["stage" + std::to_string(index)] = pass.activationOf(x);
            x = stage.pool(x);
        }
        if (pass.explain) output.explanation["slots"] = pass.activationOf(x);
        x = x.view({-1, slots_ * x.size(1)}); // [N, slots C]
        output.features = hiddenNorm_->forward(at::elu(hidden_->forward(x)));
        return classifier_->finish(std::move(output), pass);
    }

private:
    std::int64_t slots_;
    std::shared_ptr<PointConvolution> first_;
    std::shared_ptr<BatchNorm> firstNorm_;
    std::vector<std::shared_ptr<GraphResidualBlock>> blocks_;
    std::shared_ptr<Linear> hidden_;
    std::shared_ptr<BatchNorm> hiddenNorm_;
    std::shared_ptr<Classifier> classifier_;
};

/// A flat graph for each slice of time, pooled onto a grid; then 3D convolutions over the stacked grids.
class Graph2dCnn3d final : public TorchNetwork {
public:
    Graph2dCnn3d(const NetworkSpec& spec, Initialiser& initialiser)
        : slices_(spec.size("slices")), side_(spec.size("side")) {
        const GraphKernel kernel{GraphKernel::Kind::Splines, spec.size("kernel") * spec.size("kernel")};
        std::int64_t width = spec.size("channels");
        for (const std::int64_t outputs : spec.sizes.at("widths"))
            blocks_.push_back(add<GraphResidualBlock>("block" + std::to_string(blocks_.size() + 1),
                                                      std::exchange(width, outputs), outputs, kernel,
                                                      spec.size("residual") != 0, initialiser));
        for (const std::int64_t outputs : spec.sizes.at("volume_widths")) {
            const std::string name = "volume" + std::to_string(volumes_.size() + 1);
            volumes_.push_back(add<Affine>(name, initialiser.he({outputs, 3, 3, 3, width}, 27 * width), outputs));
            volumeNorms_.push_back(add<BatchNorm>(name + "_norm", outputs));
            width = outputs;
        }
        classifier_ = add<Classifier>("classifier", spec, width, initialiser);
    }

    /// Explains by "map<l>" [N, slices, rows, columns], for each 3D convolution.
    Output forward(const NamedTensors& inputs, const Pass& pass) override {
        Output output;
        Tensor x = inputs.at("nodes"); // [nodes, C]
        for (std::size_t index = 0; index < blocks_.size(); ++index) {
            const GraphStage stage(inputs, index);
            x = stage.pool(blocks_[index]->forward(x, stage.graphs));
        }
        x = x.view({-1, slices_, side_, side_, x.size(1)});
        const auto channelsFirst = [](const Tensor& volume) { return volume.permute({0, 4, 1, 2, 3}); };
        const auto channelsLast = [](const Tensor& volume) { return volume.permute({0, 2, 3, 4, 1}); };
        for (std::size_t index = 0; index < volumes_.size(); ++index) {
            const Affine& layer = *volumes_[index];
            x = volumeNorms_[index]->relu(
                channelsLast(at::conv3d(channelsFirst(x), channelsFirst(layer.weight), layer.bias, 1, "same")));
            if (pass.explain) output.explanation["map" + std::to_string(index + 1)] = pass.activationOf(x);
            x = channelsLast(at::max_pool3d(channelsFirst(x), 2, 2, 0, 1, /*ceil_mode=*/true));
        }
        output.features = x.flatten(1, 3).mean(1);
        return classifier_->finish(std::move(output), pass);
    }

private:
    std::int64_t slices_;
    std::int64_t side_;
    std::vector<std::shared_ptr<GraphResidualBlock>> blocks_;
    std::vector<std::shared_ptr<Affine>> volumes_;
    std::vector<std::shared_ptr<BatchNorm>> volumeNorms_;
    std::shared_ptr<Classifier> classifier_;
};

} // namespace

Architectures eventGraphNetworks() {
    return {{"ev-gait-3dgraph", makeNetwork<EvGait3dGraph>}, {"2dgraph-3dcnn", makeNetwork<Graph2dCnn3d>}};
}

} // namespace kinelens::engine
