#include "models/engine/ops/fused.h"
#include "models/engine/ops/gate_kernels.h"
#include "models/engine/ops/ops.h"

namespace kinelens::engine::ops {
namespace {

using kernels::GateValues;
using kernels::Index;

/// The weights go in as one row, in the order of GateParameters.
struct Gate : torch::autograd::Function<Gate> {
    static kernels::GateWeights weightsAt(float* row, const Shape& sizes, Index channels) {
        const auto next = [&](std::size_t index) { return std::exchange(row, row + sizes[index]); };
        return {next(0),
                next(1),
                next(2),
                next(3),
                next(4),
                next(5),
                next(6),
                next(7),
                sizes[0] / channels,
                sizes[2] / channels,
                sizes[5]};
    }

    static variable_list forward(AutogradContext* context, const Tensor& x, const Tensor& weights, const Shape* sizes) {
        const kernels::Extent extent = extentOf(x);
        const Tensor y = at::empty_like(x), values = at::empty({x.size(0), GateValues::sizeFor(extent)});
        inParallel(x.size(0), [&](Index n) {
            kernels::gate(extent, valuesOf(x, n), weightsAt(valuesOf(weights), *sizes, extent.channels),
                          {valuesOf(values, n), extent}, valuesOf(y, n));
        });
        context->save_for_backward({x, weights, values});
        context->saved_data["sizes"] = *sizes;
        const Index count = extent.channels + extent.joints + extent.frames;
        const Tensor gates = values.narrow(1, -count, count) - 1;
        context->mark_non_differentiable({gates});
        return {y, gates};
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &weights = saved[1], &values = saved[2];
        const kernels::Extent extent = extentOf(x);
        const Shape sizes = context->saved_data["sizes"].toIntVector();
        const Tensor dY = gradients[0].contiguous(), dX = at::empty_like(x);
        const PerThread dValues(values.size(1)), dWeights = PerThread::sumsFor(weights);
        inParallel(x.size(0), [&](Index n) {
            kernels::gateBackward(extent, valuesOf(x, n), weightsAt(valuesOf(weights), sizes, extent.channels),
                                  {valuesOf(values, n), extent}, valuesOf(dY, n), {dValues.mine(), extent},
                                  weightsAt(dWeights.mine(), sizes, extent.channels), valuesOf(dX, n));
        });
        return {dX, dWeights.total(), Tensor()};
    }
};

/// [N, L, C] and [N, L] to [N, C]
Tensor weightedMean(const Tensor& x, const Tensor& weights) {
    return at::bmm((weights / x.size(1)).unsqueeze(1), x).squeeze(1);
}

/// A 1-D convolution from [N, L, C] to [N, L], with a filter of [taps, C].
Tensor convolveToOne(const Tensor& x, const Tensor& filter, const Tensor& bias) {
    return at::conv1d(x.mT(), filter.t().unsqueeze(0), bias, 1, filter.size(0) / 2).squeeze(1);
}

} // namespace

Gated gate(const Tensor& x, const GateParameters& with) {
    if (!hasKernel(x)) return plain::gate(x, with);
    std::vector<Tensor> rows;
    Shape sizes;
    for (const Tensor& parameter : {with.joint, with.jointBias, with.frame, with.frameBias, with.squeeze,
                                    with.squeezeBias, with.excite, with.exciteBias})
        sizes.push_back(rows.emplace_back(parameter.flatten()).numel());
    const variable_list results = Gate::apply(x.contiguous(), at::cat(rows), &sizes);
    const std::vector<Tensor> gates = results[1].split_with_sizes({x.size(3), x.size(1), x.size(2)}, 1);
    return {.y = results[0], .joint = gates[1], .frame = gates[2], .channel = gates[0]};
}

Gated plain::gate(const Tensor& x, const GateParameters& with) {
    const std::int64_t samples = x.size(0), frames = x.size(2);
    const Tensor joint = convolveToOne(x.mean(2), with.joint, with.jointBias).sigmoid();
    const Tensor byFrame = weightedMean(x.flatten(2), 1 + joint).view({samples, frames, -1}); // [N, T, C]
    const Tensor frame = convolveToOne(byFrame, with.frame, with.frameBias).sigmoid();
    const Tensor hidden = at::linear(weightedMean(byFrame, 1 + frame), with.squeeze, with.squeezeBias).relu();
    const Tensor channel = at::linear(hidden, with.excite, with.exciteBias).sigmoid();
    const Tensor inPlace = (1 + joint).view({samples, -1, 1, 1}) * (1 + frame).view({samples, 1, -1, 1});
    return {
        .y = x * inPlace * (1 + channel).view({samples, 1, 1, -1}), .joint = joint, .frame = frame, .channel = channel};
}

} // namespace kinelens::engine::ops
