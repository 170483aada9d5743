#include "models/engine/networks/torch_network.h"

#include "models/engine/allocator.h"

namespace kinelens::engine {

NamedTensors TorchNetwork::tensors() const {
    NamedTensors all;
    for (const auto& group : {named_parameters(), named_buffers()})
        for (const auto& item : group)
            all[item.key()] = item.value();
    return all;
}

std::int64_t TorchNetwork::parameterCount() const {
    std::int64_t count = 0;
    for (const Tensor& parameter : parameters())
        count += parameter.numel();
    return count;
}

NamedArrays TorchNetwork::infer(const NamedArrays& inputs, bool explain, const StopRequested& stop) {
    const at::NoGradGuard noGradients;
    eval();
    NamedArrays results;
    runStoppable(stop, [&] {
        const Output output = forward(toTensors(inputs), {.explain = explain});
        results = toArrays(output.explanation);
        if (output.logits.defined()) results["logits"] = toArray(output.logits);
        if (output.features.defined()) results["features"] = toArray(output.features);
    });
    return results;
}

} // namespace kinelens::engine
