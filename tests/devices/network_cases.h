#pragma once

#include "models/engine/engine.h"

namespace kinelens::testing {

/// A network, and synthetic inputs for it. It needs nothing but the engine.
struct NetworkCase {
    engine::NetworkSpec spec;
    std::int64_t batch = 0;
    engine::BatchSource inputs; ///< The same for a sample, whatever its batch.

    /// With SGD, whose first momentum is the gradient. Each step sees every sample.
    engine::TrainingPlan plan() const;
};

enum class Scale : bool { Tiny, Paper };

/// One for each architecture that the engine has of its own.
std::vector<NetworkCase> networkCases(Scale scale);

/// How far the arrays whose names start so are from the expected ones, as a share of those arrays' joint length.
double distance(const NamedArrays& actual, const NamedArrays& expected, const std::string& prefix);

inline constexpr const char* gradientPrefix = "optimiser.momentum.";

} // namespace kinelens::testing
