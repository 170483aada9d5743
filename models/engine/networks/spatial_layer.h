#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

/// Lets the joints of each frame exchange features: [N, V, T, inputs] to [N, V, T, outputs].
class SpatialLayer : public Layer {
public:
    /// With `graph`, it also gives what each joint passes to each other one: [N or 1, from, to].
    virtual Tensor forward(const Tensor& x, Tensor* graph) const = 0;
};

/// x G: what each joint gathers along graphs of [N, from, to], or along one of [from, to].
inline Tensor gather(const Tensor& x, const Tensor& graph) {
    return at::bmm(graph.mT().expand({x.size(0), -1, -1}), x.flatten(2)).view({x.size(0), -1, x.size(2), x.size(3)});
}

/// bias + the sum of inputs[k] weights[k]^T, which spares joining the inputs.
inline Tensor sumOfProducts(const std::vector<Tensor>& inputs, const std::vector<Tensor>& weights, const Tensor& bias) {
    Tensor sum = at::addmm(bias, inputs[0].flatten(0, 2), weights[0].t());
    for (std::size_t k = 1; k < inputs.size(); ++k) // mixed precision casts nothing for an operation in place
        sum.addmm_(inputs[k].flatten(0, 2).to(sum.dtype()), weights[k].t().to(sum.dtype()));
    return sum.view({inputs[0].size(0), inputs[0].size(1), inputs[0].size(2), -1});
}

} // namespace kinelens::engine
