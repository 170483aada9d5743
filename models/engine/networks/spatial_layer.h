#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

/// Lets the joints of each frame exchange features: [N, V, T, inputs] to [N, V, T, outputs].
class SpatialLayer : public Layer {
public:
    /// With `graph`, it also gives what each joint passes to each other one: [N or 1, from, to].
    virtual Tensor forward(const Tensor& x, Tensor* graph) const = 0;
};

} // namespace kinelens::engine
