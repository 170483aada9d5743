#pragma once

#include "models/engine/tensors.h"

namespace kinelens::engine {

/// SGD with Nesterov momentum, or AdamW. LibTorch's own save their state only as TorchScript archives, which we
/// never load; here it is named tensors.
class Optimiser {
public:
    Optimiser(const std::string& kind, NamedTensors parameters, double weightDecay)
        : adam_(kind == "adamw"), weightDecay_(weightDecay), parameters_(std::move(parameters)) {
        if (!adam_ && kind != "sgd") throw UsageError("There is no optimiser \"" + kind + "\".");
        for (const auto& [name, parameter] : parameters_) {
            memory_["momentum." + name] = at::zeros_like(parameter);
            if (!adam_) continue;
            memory_["square." + name] = at::zeros_like(parameter);
            memory_["steps." + name] = at::zeros({1}, at::kLong);
        }
    }

    const NamedTensors& parameters() const { return parameters_; }
    const NamedTensors& memory() const { return memory_; }

    void clearGradients() const {
        for (const auto& [name, parameter] : parameters_)
            parameter.mutable_grad().reset();
    }

    /// A parameter without a gradient is left alone.
    void step(double rate) {
        const at::NoGradGuard noGradients;
        for (const auto& [name, parameter] : parameters_) {
            const Tensor& gradient = parameter.grad();
            if (!gradient.defined()) continue;
            if (adam_)
                stepAdam(name, parameter, gradient, rate);
            else
                stepSgd(name, parameter, gradient, rate);
        }
    }

private:
    static constexpr double momentum = 0.9;
    static constexpr double squareMomentum = 0.999;

    void stepSgd(const std::string& name, const Tensor& parameter, const Tensor& gradient, double rate) const {
        const Tensor pull = gradient.add(parameter, weightDecay_);
        const Tensor& velocity = memory_.at("momentum." + name).mul_(momentum).add_(pull);
        parameter.add_(pull.add_(velocity, momentum), -rate);
    }

    void stepAdam(const std::string& name, const Tensor& parameter, const Tensor& gradient, double rate) const {
        const Tensor steps = memory_.at("steps." + name).add_(1).to(parameter.options());
        // Biases and the norms' scales do not decay.
        at::_fused_adamw_({parameter}, {gradient.contiguous()}, {memory_.at("momentum." + name)},
                          {memory_.at("square." + name)}, {}, {steps}, rate, momentum, squareMomentum,
                          parameter.dim() > 1 ? weightDecay_ : 0, 1e-8, /*amsgrad=*/false, /*maximize=*/false);
    }

    bool adam_;
    double weightDecay_;
    NamedTensors parameters_;
    NamedTensors memory_;
};

} // namespace kinelens::engine
