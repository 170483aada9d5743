#pragma once

#include "models/engine/engine.h"
#include "models/engine/networks/layers.h"

#include <mutex>

namespace kinelens::engine {

struct Output {
    Tensor logits;   ///< [N, classes]
    Tensor features; ///< [N, F], what the classifier reads
    NamedTensors explanation;
};

/// What an architecture implements. Parameters named "graph" are the ones that a plan can freeze at first.
class TorchNetwork : public Layer, public Network {
public:
    virtual Output forward(const NamedTensors& inputs, const Pass& pass) = 0;

    std::int64_t featureCount() const { return named_parameters()[classifierWeight].size(1); }
    NamedTensors tensors() const;
    at::Device device() const { return device_; }
    void moveTo(at::Device device) {
        to(device);
        device_ = device;
    }
    /// Held from train() or eval() to the end of the pass, since a loader may ask a frozen backbone during training.
    std::unique_lock<std::mutex> use() { return std::unique_lock(inUse_); }
    /// Whether a tensor of this name keeps its first value.
    bool isFrozen(const std::string& name) const { return !frozen_.empty() && name.starts_with(frozen_); }

    std::int64_t parameterCount() const override;
    NamedArrays weights() const override { return toArrays(tensors()); }
    void setWeights(const NamedArrays& weights) override { copyInto(tensors(), weights); }
    NamedArrays infer(const NamedArrays& inputs, bool explain, const StopRequested& stop) override;

protected:
    /// Whether forward() answers a "direction" by itself.
    virtual bool tracesItself() const { return false; }
    void freeze(const std::string& layer) { frozen_ = layer + '.'; }

private:
    std::string frozen_;
    at::Device device_ = at::kCPU;
    std::mutex inUse_;
};

using NetworkFactory = std::function<std::unique_ptr<TorchNetwork>(const NetworkSpec& spec, Initialiser& initialiser)>;
using Architectures = std::map<std::string, NetworkFactory>;

template <typename Architecture>
std::unique_ptr<TorchNetwork> makeNetwork(const NetworkSpec& spec, Initialiser& initialiser) {
    return std::make_unique<Architecture>(spec, initialiser);
}

Architectures eventGraphNetworks();
Architectures eventImageNetworks();
Architectures videoNetworks();
Architectures graphNetworks();
Architectures directedGraphNetworks();
Architectures outsideNetworks();
Architectures allArchitectures();

} // namespace kinelens::engine
