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
            memory_["steps." + name] = at::zeros({1}, parameter.options());
        }
    }

    const NamedTensors& parameters() const { return parameters_; }
    const NamedTensors& memory() const { return memory_; }

    void clearGradients() const {
        for (const auto& [name, parameter] : parameters_)
            parameter.mutable_grad().reset();
    }

    /// A parameter without a gradient is left alone. The others go in a few calls, since each costs a GPU a launch.
    void step(double rate) {
        const at::NoGradGuard noGradients;
        Group decaying{.decay = weightDecay_}, steady;
        for (const auto& [name, parameter] : parameters_) {
            if (!parameter.grad().defined()) continue;
            // Under AdamW, biases and the norms' scales do not decay.
            Group& group = adam_ && parameter.dim() <= 1 ? steady : decaying;
            group.parameters.push_back(parameter);
            group.gradients.push_back(parameter.grad().contiguous());
            group.momenta.push_back(memory_.at("momentum." + name));
            if (!adam_) continue;
            group.squares.push_back(memory_.at("square." + name));
            group.steps.push_back(memory_.at("steps." + name));
        }
        for (const Group* group : {&decaying, &steady})
            if (!group->parameters.empty()) step(*group, rate);
    }

private:
    static constexpr double momentum = 0.9;
    static constexpr double squareMomentum = 0.999;

    struct Group {
        double decay = 0;
        std::vector<Tensor> parameters, gradients, momenta, squares, steps;
    };

    void step(const Group& group, double rate) const {
        if (adam_) {
            at::_foreach_add_(group.steps, 1);
            at::_fused_adamw_(group.parameters, group.gradients, group.momenta, group.squares, {}, group.steps, rate,
                              momentum, squareMomentum, group.decay, 1e-8, /*amsgrad=*/false, /*maximize=*/false);
        } else {
            at::_fused_sgd_(group.parameters, group.gradients, group.momenta, group.decay, momentum, rate,
                            /*dampening=*/0, /*nesterov=*/true, /*maximize=*/false, /*is_first_step=*/false);
        }
    }

    bool adam_;
    double weightDecay_;
    NamedTensors parameters_;
    NamedTensors memory_;
};

} // namespace kinelens::engine
