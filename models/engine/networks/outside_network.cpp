// A plugin's network on skeletons, with our classifier after it.

#include "models/engine/networks/classifier.h"
#include "plugins/include/kinelens/network.h"

#include <torch/csrc/autograd/autograd.h>

namespace kinelens::engine {
namespace {

/// LibTorch's own layers, which plugins use, draw from its global generator. So one thread at a time seeds that.
std::unique_lock<std::mutex> seedGlobally(at::Device device, std::uint64_t seed) {
    static std::mutex mutex;
    std::unique_lock lock(mutex);
    at::Generator generator = at::globalContext().defaultGenerator(device);
    generator.set_current_seed(seed);
    return lock;
}

class OutsideNetwork final : public TorchNetwork {
public:
    OutsideNetwork(const NetworkSpec& spec, Initialiser& initialiser) {
        const auto seeded = seedGlobally(at::kCPU, initialiser.seed() + 1);
        network_ = register_module("network", spec.outside());
        classifier_ = add<Classifier>("classifier", spec, network_->featureCount(), initialiser);
    }

    Output forward(const NamedTensors& inputs, const Pass& pass) override {
        const Tensor& skeleton = inputs.at("skeleton"); // [N, T, M, V, C]
        if (!pass.explain) return classify(skeleton, pass);

        // We know none of its layers, so the input alone explains it: gradient times input.
        const at::AutoGradMode gradients(true);
        const Tensor watched = skeleton.detach().requires_grad_();
        Output output = classify(watched, pass);
        const bool directed = inputs.contains("direction");
        const Tensor aim = directed ? output.logits.mv(inputs.at("direction")) : output.logits.amax(1);
        Tensor weights = skeleton * torch::autograd::grad({aim.sum()}, {watched}).front();
        weights = directed ? weights + (aim.sum() - weights.sum()) / weights.numel() : weights.abs();
        output.explanation = {{"block1.joint", weights.sum({1, 4})},
                              {"block1.frame", weights.sum({3, 4}).mT()},
                              {"block1.channel", weights.sum({1, 3})}};
        return output;
    }

protected:
    bool tracesItself() const override { return true; }

private:
    Output classify(const Tensor& skeleton, const Pass& pass) const {
        const auto seeded =
            pass.noise ? seedGlobally(device(), pass.noise->current_seed() + 1) : std::unique_lock<std::mutex>();
        const Tensor features = network_->features(skeleton);
        if (const Shape promised{skeleton.size(0), network_->featureCount()}; features.sizes().vec() != promised)
            throw Error("The plugin's network gave features of " + toString(features.sizes().vec()) + ", not " +
                        toString(promised) + ".");
        return classifier_->finish({.features = features}, pass);
    }

    std::shared_ptr<plugin::Network> network_;
    std::shared_ptr<Classifier> classifier_;
};

} // namespace

Architectures outsideNetworks() {
    return {{outsideArchitecture, makeNetwork<OutsideNetwork>}};
}

} // namespace kinelens::engine
