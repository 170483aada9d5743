#pragma once

#include "models/engine/networks/layers.h"

#include <torch/csrc/autograd/autograd.h>

namespace kinelens::testing {

class RandomTensors {
protected:
    using Tensor = at::Tensor;

    Tensor input(at::IntArrayRef shape) { return random.normal(shape, 1).requires_grad_(); }

    /// The largest difference between two results and their gradients, as a share of the second's scale.
    double disagreement(const Tensor& actual, const Tensor& expected, const std::vector<Tensor>& inputs) {
        const auto relative = [](const Tensor& one, const Tensor& other) {
            return ((one - other).abs().max() / (other.abs().max() + 1e-2)).nan_to_num(1e9).item<double>();
        };
        const Tensor direction = random.normal(expected.sizes(), 1);
        const auto actualGradients = torch::autograd::grad({actual}, inputs, {direction});
        const auto expectedGradients = torch::autograd::grad({expected}, inputs, {direction});
        double worst = relative(actual, expected);
        for (std::size_t index = 0; index < inputs.size(); ++index)
            worst = std::max(worst, relative(actualGradients[index], expectedGradients[index]));
        return worst;
    }

    engine::Initialiser random{1};
};

} // namespace kinelens::testing
