#include "models/engine/ops/ops.h"

#include "models/engine/ops/fused.h"
#include "models/engine/ops/kernels.h"

namespace kinelens::engine::ops {
namespace {

kernels::Extent extentOf(const Tensor& x) {
    return {.joints = x.size(1), .frames = x.size(2), .channels = x.size(3)};
}

Tensor perSampleChannels(const Tensor& x) {
    return at::empty({x.size(0), x.size(3)}, x.options());
}

struct ConvolveChannels : torch::autograd::Function<ConvolveChannels> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight, const Tensor& bias,
                          std::int64_t stride) {
        const kernels::Taps taps{.weight = valuesOf(weight), .count = weight.size(0), .stride = stride};
        Tensor y = at::empty({x.size(0), x.size(1), taps.outputFrames(x.size(2)), x.size(3)}, x.options());
        inParallel(x.size(0), [&](std::int64_t n) {
            kernels::convolveChannels(extentOf(x), valuesOf(x, n), taps, valuesOf(bias), valuesOf(y, n));
        });
        context->save_for_backward({x, weight});
        context->saved_data["stride"] = stride;
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &weight = saved[1];
        const kernels::Taps taps{
            .weight = valuesOf(weight), .count = weight.size(0), .stride = context->saved_data["stride"].toInt()};
        const Tensor dY = gradients[0].contiguous();
        const Tensor dX = at::empty_like(x);
        const Tensor dWeights = at::empty({x.size(0), taps.count, x.size(3)}, x.options());
        const Tensor dBiases = perSampleChannels(x);
        inParallel(x.size(0), [&](std::int64_t n) {
            kernels::convolveChannelsBackward(extentOf(x), valuesOf(x, n), taps, valuesOf(dY, n), valuesOf(dX, n),
                                              valuesOf(dWeights, n), valuesOf(dBiases, n));
        });
        return {dX, dWeights.sum(0), dBiases.sum(0), Tensor()};
    }
};

struct GatherByChannel : torch::autograd::Function<GatherByChannel> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& graphs) {
        Tensor y = at::empty_like(x);
        inParallel(x.size(0), [&](std::int64_t n) {
            kernels::gatherByChannel(extentOf(x), valuesOf(x, n), valuesOf(graphs, n), valuesOf(y, n));
        });
        context->save_for_backward({x, graphs});
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &graphs = saved[1];
        const Tensor dY = gradients[0].contiguous(), dX = at::empty_like(x), dGraphs = at::empty_like(graphs);
        inParallel(x.size(0), [&](std::int64_t n) {
            kernels::gatherByChannelBackward(extentOf(x), valuesOf(x, n), valuesOf(graphs, n), valuesOf(dY, n),
                                             valuesOf(dX, n), valuesOf(dGraphs, n));
        });
        return {dX, dGraphs};
    }
};

template <typename Value>
kernels::Gains<Value> gainsOf(const variable_list& tensors, std::int64_t sample) {
    return {valuesOf(tensors[1], sample), valuesOf(tensors[2], sample), valuesOf(tensors[3], sample)};
}

struct ApplyGains : torch::autograd::Function<ApplyGains> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& joint, const Tensor& frame,
                          const Tensor& channel) {
        const variable_list inputs{x, joint, frame, channel};
        Tensor y = at::empty_like(x);
        inParallel(x.size(0), [&](std::int64_t n) {
            kernels::applyGains(extentOf(x), valuesOf(x, n), gainsOf<const float>(inputs, n), valuesOf(y, n));
        });
        context->save_for_backward(inputs);
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list inputs = context->get_saved_variables();
        const Tensor& x = inputs[0];
        const Tensor dY = gradients[0].contiguous();
        variable_list dInputs;
        for (const Tensor& input : inputs)
            dInputs.push_back(at::empty_like(input));
        inParallel(x.size(0), [&](std::int64_t n) {
            kernels::applyGainsBackward(extentOf(x), valuesOf(x, n), gainsOf<const float>(inputs, n), valuesOf(dY, n),
                                        valuesOf(dInputs[0], n), gainsOf<float>(dInputs, n));
        });
        return dInputs;
    }
};

} // namespace

Tensor convolveChannels(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride) {
    if (!hasKernel(x)) return plain::convolveChannels(x, weight, bias, stride);
    return ConvolveChannels::apply(x.contiguous(), weight.contiguous(), bias, stride);
}

Tensor applyGains(const Tensor& x, const Tensor& joint, const Tensor& frame, const Tensor& channel) {
    if (!hasKernel(x)) return plain::applyGains(x, joint, frame, channel);
    return ApplyGains::apply(x.contiguous(), joint.contiguous(), frame.contiguous(), channel.contiguous());
}

Tensor gatherByChannel(const Tensor& x, const Tensor& graphs) {
    if (!hasKernel(x)) return plain::gatherByChannel(x, graphs);
    return GatherByChannel::apply(x.contiguous(), graphs.contiguous());
}

Tensor plain::gatherByChannel(const Tensor& x, const Tensor& graphs) {
    return at::einsum("nuvc,nvtc->nutc", {graphs, x});
}

Tensor plain::convolveChannels(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride) {
    const std::int64_t taps = weight.size(0);
    const std::int64_t channels = weight.size(1);
    return at::conv2d(x.permute({0, 3, 1, 2}), weight.t().reshape({channels, 1, 1, taps}), bias, {1, stride},
                      Shape{0, taps / 2}, {1, 1}, channels)
        .permute({0, 2, 3, 1});
}

Tensor plain::applyGains(const Tensor& x, const Tensor& joint, const Tensor& frame, const Tensor& channel) {
    const std::int64_t samples = x.size(0);
    return x * joint.reshape({samples, -1, 1, 1}) * frame.reshape({samples, 1, -1, 1}) *
           channel.reshape({samples, 1, 1, -1});
}

} // namespace kinelens::engine::ops
