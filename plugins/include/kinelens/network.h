#pragma once

// The part of the plugin interface that needs LibTorch. Only models include it.

#include <torch/nn/module.h>

namespace kinelens::plugin {

/// All of a network but its last layer. Kinelens adds the classifier, and does the training, saving and explaining.
/// Register every parameter, buffer and submodule. LibTorch's layers may draw at random as usual.
class Network : public torch::nn::Module {
public:
    virtual std::int64_t featureCount() const = 0;
    /// [clips, frames, people, joints, channels] to [clips, featureCount()]. What is missing is zeros.
    virtual at::Tensor features(const at::Tensor& skeletons) = 0;
};

} // namespace kinelens::plugin
