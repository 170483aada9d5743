#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

/// [N, T, inputs] to [N, T, outputs], from a state of zeros. The gates are in PyTorch's order.
class Lstm : public Layer {
public:
    Lstm(std::int64_t inputs, std::int64_t outputs, Initialiser& initialiser)
        : input_(add<Linear>("input", initialiser.glorot({4 * outputs, inputs}, inputs + outputs))),
          recurrent_(register_parameter("recurrent", initialiser.glorot({4 * outputs, outputs}, 5 * outputs))) {
        input_->bias.detach().narrow(0, outputs, outputs).fill_(1); // so that it starts by remembering
    }

    Tensor forward(const Tensor& x) const { return recur(project(x)); }

    /// The inputs' share of the gates, which depends on no state, and so serves every window that has them.
    Tensor project(const Tensor& x) const { return input_->forward(x); }

    Tensor recur(const Tensor& x) const {
        Tensor hidden = at::zeros({x.size(0), recurrent_.size(1)}, x.options());
        Tensor cell = hidden;
        std::vector<Tensor> steps;
        for (const Tensor& input : x.unbind(1)) {
            const std::vector<Tensor> gates = (input + at::linear(hidden, recurrent_)).chunk(4, 1);
            cell = gates[1].sigmoid() * cell + gates[0].sigmoid() * gates[2].tanh();
            hidden = gates[3].sigmoid() * cell.tanh();
            steps.push_back(hidden);
        }
        return at::stack(steps, 1);
    }

private:
    std::shared_ptr<Linear> input_;
    Tensor recurrent_;
};

} // namespace kinelens::engine
