#include "models/engine/networks/torch_network.h"

#include "models/engine/allocator.h"

#include <torch/csrc/autograd/autograd.h>

namespace kinelens::engine {

Architectures allArchitectures() {
    Architectures all;
    for (const auto family :
         {graphNetworks, directedGraphNetworks, eventGraphNetworks, eventImageNetworks, videoNetworks, outsideNetworks})
        all.merge(family());
    return all;
}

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
    const auto held = use();
    eval();
    NamedArrays results;
    runStoppable(stop, [&] {
        const NamedTensors tensors = movedTo(device_, toTensors(inputs));
        Tracing tracing;
        Pass pass{.explain = explain};
        if (explain && tensors.contains("direction") && !tracesItself()) {
            const at::AutoGradMode gradients(true);
            pass.tracing = &tracing;
            tracing.aim = forward(tensors, pass).logits.mv(tensors.at("direction")).sum();
            tracing.gradients = torch::autograd::grad({tracing.aim}, tracing.activations);
        }
        const Output output = forward(tensors, pass);
        results = toArrays(output.explanation);
        if (output.logits.defined()) results["logits"] = toArray(output.logits);
        if (output.features.defined()) results["features"] = toArray(output.features);
    });
    return results;
}

} // namespace kinelens::engine
