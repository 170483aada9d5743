#pragma once

// What all skeleton networks share: the input norm, the plan of the blocks and the explanation.

#include "models/engine/networks/block_tail.h"
#include "models/engine/networks/bodies.h"
#include "models/engine/networks/torch_network.h"

namespace kinelens::engine {

inline std::vector<BlockShape> blockShapes(const NetworkSpec& spec) {
    std::vector<BlockShape> shapes;
    std::int64_t width = spec.sizes.at("channels").at(0);
    for (const std::int64_t outputs : spec.sizes.at("widths"))
        shapes.push_back({.inputs = std::exchange(width, outputs),
                          .outputs = outputs,
                          .stride = spec.sizes.at("strides").at(shapes.size()),
                          .joints = arrayNamed(spec.constants, "graph").shape().at(1),
                          .first = shapes.empty(),
                          .dropout = spec.dropout,
                          .skipTaps = spec.sizeOr("skip_taps", 1),
                          .reluBeforeSkip = spec.sizeOr("relu_before_skip", 0) != 0});
    return shapes;
}

/// Normalises each channel of each joint, and folds the people into the batch: [N, T, M, V, C] to [N M, V, T, C].
class InputNorm : public BatchNorm {
public:
    enum class People : bool { Apart, Alike };

    InputNorm(const NetworkSpec& spec, People people)
        : InputNorm(spec.sizeOr("norm_people", people == People::Apart ? spec.sizeOr("people", 1) : 1) *
                    blockShapes(spec).at(0).joints * blockShapes(spec).at(0).inputs) {}

    Tensor fold(const Tensor& skeleton) const {
        return forward(skeleton.reshape({-1, features_}))
            .view(skeleton.sizes())
            .permute({0, 2, 3, 1, 4})
            .flatten(0, 1)
            .contiguous();
    }

private:
    explicit InputNorm(std::int64_t features) : BatchNorm(features), features_(features) {}

    std::int64_t features_;
};

/// For block b, from 1: "block<b>.joint" [N, M, V], ".frame" [N, M, T], ".channel" [N, M, C] and ".graph" [N, M, V, V].
inline NamedTensors explanationOf(const std::vector<Insight>& blocks, const Tensor& skeleton) {
    const std::int64_t samples = skeleton.size(0), frames = skeleton.size(1), people = skeleton.size(2);
    NamedTensors all;
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const std::string prefix = "block" + std::to_string(index + 1);
        const Insight& block = blocks[index];
        all[prefix + ".joint"] = block.joint.view({samples, people, -1});
        all[prefix + ".frame"] = at::upsample_linear1d(block.frame.view({samples, people, -1}), {frames}, false);
        all[prefix + ".channel"] = block.channel.view({samples, people, -1});
        all[prefix + ".graph"] = block.graph.expand({samples * people, -1, -1}).unflatten(0, {samples, people});
    }
    return all;
}

} // namespace kinelens::engine
