#include "models/engine/ops/ops.h"

#include "models/engine/ops/kernels.h"

namespace kinelens::engine::ops {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

bool hasKernel(const Tensor& x) {
    return x.is_cpu() && x.scalar_type() == at::kFloat;
}

kernels::Extent extentOf(const Tensor& x) {
    return {.joints = x.size(1), .frames = x.size(2), .channels = x.size(3)};
}

float* valuesOf(const Tensor& dense, std::int64_t sample = 0) {
    return dense.data_ptr<float>() + sample * (dense.numel() / dense.size(0));
}

template <typename Work>
void forEachSample(const Tensor& x, const Work& work) {
    at::parallel_for(0, x.size(0), 1, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t sample = begin; sample < end; ++sample)
            work(sample);
    });
}

Tensor perSampleChannels(const Tensor& x) {
    return at::empty({x.size(0), x.size(3)}, x.options());
}

/// The batch's mean and variance, which also move the running ones.
std::pair<Tensor, Tensor> observeBatch(const Tensor& x, const NormState& state) {
    const Tensor means = perSampleChannels(x);
    const Tensor variances = perSampleChannels(x);
    forEachSample(x, [&](std::int64_t n) {
        kernels::moments(extentOf(x), valuesOf(x, n), valuesOf(means, n), valuesOf(variances, n));
    });
    Tensor mean = means.mean(0);
    Tensor variance = (variances + (means - mean).square()).mean(0);
    const auto rows = static_cast<double>(x.size(0) * extentOf(x).rows());
    state.runningMean.lerp_(mean, NormState::momentum);
    state.runningVariance.lerp_(variance * (rows / std::max(rows - 1, 1.0)), NormState::momentum);
    return {mean, variance};
}

struct NormAddRelu : torch::autograd::Function<NormAddRelu> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& skip, const Tensor& weight,
                          const Tensor& bias, const NormState* state) {
        const auto statistics =
            state->training ? observeBatch(x, *state) : std::pair(state->runningMean, state->runningVariance);
        const Tensor& mean = statistics.first;
        const Tensor inverseDeviation = (statistics.second + NormState::epsilon).rsqrt();
        const Tensor scale = weight * inverseDeviation;
        const Tensor shift = bias - mean * scale;
        Tensor y = at::empty_like(x);
        forEachSample(x, [&](std::int64_t n) {
            kernels::scaleAddRelu(extentOf(x), valuesOf(x, n), valuesOf(scale), valuesOf(shift), valuesOf(skip, n),
                                  valuesOf(y, n));
        });
        context->save_for_backward({x, y, mean, inverseDeviation, scale});
        context->saved_data["training"] = state->training;
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &y = saved[1], &mean = saved[2], &inverseDeviation = saved[3], &scale = saved[4];
        const Tensor dY = gradients[0].contiguous();
        const Tensor dSkip = at::empty_like(x);
        const Tensor totals = perSampleChannels(x);
        const Tensor weightedTotals = perSampleChannels(x);
        forEachSample(x, [&](std::int64_t n) {
            kernels::reluBackward(extentOf(x), valuesOf(dY, n), valuesOf(y, n), valuesOf(x, n), valuesOf(mean),
                                  valuesOf(dSkip, n), valuesOf(totals, n), valuesOf(weightedTotals, n));
        });
        const Tensor dBias = totals.sum(0);
        const Tensor dWeight = weightedTotals.sum(0) * inverseDeviation;

        // In training every row also moves the batch's mean and variance.
        const double share =
            context->saved_data["training"].toBool() ? 1.0 / static_cast<double>(x.size(0) * extentOf(x).rows()) : 0.0;
        const Tensor xScale = scale * inverseDeviation * dWeight * -share;
        const Tensor shift = scale * dBias * -share - xScale * mean;
        const Tensor dX = at::empty_like(x);
        forEachSample(x, [&](std::int64_t n) {
            kernels::blend(extentOf(x), valuesOf(dSkip, n), valuesOf(scale), valuesOf(x, n), valuesOf(xScale),
                           valuesOf(shift), valuesOf(dX, n));
        });
        return {dX, dSkip, dWeight, dBias, Tensor()};
    }
};

struct ConvolveChannels : torch::autograd::Function<ConvolveChannels> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight, const Tensor& bias,
                          std::int64_t stride) {
        const kernels::Taps taps{.weight = valuesOf(weight), .count = weight.size(0), .stride = stride};
        Tensor y = at::empty({x.size(0), x.size(1), taps.outputFrames(x.size(2)), x.size(3)}, x.options());
        forEachSample(x, [&](std::int64_t n) {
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
        forEachSample(x, [&](std::int64_t n) {
            kernels::convolveChannelsBackward(extentOf(x), valuesOf(x, n), taps, valuesOf(dY, n), valuesOf(dX, n),
                                              valuesOf(dWeights, n), valuesOf(dBiases, n));
        });
        return {dX, dWeights.sum(0), dBiases.sum(0), Tensor()};
    }
};

struct GatherByChannel : torch::autograd::Function<GatherByChannel> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& graphs) {
        Tensor y = at::empty_like(x);
        forEachSample(x, [&](std::int64_t n) {
            kernels::gatherByChannel(extentOf(x), valuesOf(x, n), valuesOf(graphs, n), valuesOf(y, n));
        });
        context->save_for_backward({x, graphs});
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &graphs = saved[1];
        const Tensor dY = gradients[0].contiguous(), dX = at::empty_like(x), dGraphs = at::empty_like(graphs);
        forEachSample(x, [&](std::int64_t n) {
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
        forEachSample(x, [&](std::int64_t n) {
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
        forEachSample(x, [&](std::int64_t n) {
            kernels::applyGainsBackward(extentOf(x), valuesOf(x, n), gainsOf<const float>(inputs, n), valuesOf(dY, n),
                                        valuesOf(dInputs[0], n), gainsOf<float>(dInputs, n));
        });
        return dInputs;
    }
};

} // namespace

Tensor norm(const Tensor& x, const NormState& state) {
    return at::batch_norm(x.reshape({-1, x.size(-1)}), state.weight, state.bias, state.runningMean,
                          state.runningVariance, state.training, NormState::momentum, NormState::epsilon,
                          /*cudnn_enabled=*/true)
        .view(x.sizes());
}

Tensor normAddRelu(const Tensor& x, const NormState& state, const Tensor& skip) {
    if (!hasKernel(x)) return plain::normAddRelu(x, state, skip);
    return NormAddRelu::apply(x.contiguous(), skip.expand_as(x).contiguous(), state.weight, state.bias, &state);
}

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

Tensor plain::normAddRelu(const Tensor& x, const NormState& state, const Tensor& skip) {
    return at::relu(norm(x, state) + skip);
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
