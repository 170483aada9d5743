#pragma once

#include "models/engine/networks/torch_network.h"

namespace kinelens::engine {

/// The last layer, behind its dropout.
class Classifier : public Linear {
public:
    Classifier(const NetworkSpec& spec, std::int64_t features, Initialiser& initialiser)
        : Linear(firstClassifierWeight(spec.classes, features, initialiser)), dropout_(spec.dropout) {}

    /// Adds the logits of its features.
    Output finish(Output output, const Pass& pass) const {
        output.logits = forward(pass.dropout(output.features, dropout_));
        return output;
    }

private:
    double dropout_;
};

} // namespace kinelens::engine
