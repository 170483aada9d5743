#include "models/engine/ops/fused.h"
#include "models/engine/ops/kernels.h"
#include "models/engine/ops/ops.h"

namespace kinelens::engine::ops {
namespace {

/// A tensor's rows in parts for the threads: its samples, or equal runs of a matrix's rows.
class Parts {
public:
    explicit Parts(const Tensor& x)
        : channels_(x.size(-1)), rows_(x.numel() / channels_),
          count_(x.dim() > 2 ? x.size(0) : std::min<std::int64_t>(rows_, 16)) {}

    std::int64_t count() const { return count_; }
    double rows() const { return static_cast<double>(rows_); }
    kernels::Extent extent(std::int64_t part) const { return {1, firstRow(part + 1) - firstRow(part), channels_}; }
    float* of(const Tensor& x, std::int64_t part) const { return valuesOf(x) + firstRow(part) * channels_; }
    Tensor perChannel() const { return at::empty({count_, channels_}); }

    /// Of values for each part and channel.
    Tensor mean(const Tensor& values) const {
        if (rows_ % count_ == 0) return values.mean(0);
        const Tensor shares = at::empty({count_});
        for (std::int64_t part = 0; part < count_; ++part)
            valuesOf(shares)[part] = static_cast<float>(extent(part).rows()) / static_cast<float>(rows_);
        return shares.matmul(values);
    }

private:
    std::int64_t firstRow(std::int64_t part) const { return part * rows_ / count_; }

    std::int64_t channels_;
    std::int64_t rows_;
    std::int64_t count_;
};

/// The batch's mean and variance, which also move the running ones.
std::pair<Tensor, Tensor> observeBatch(const Tensor& x, const NormState& state) {
    const Parts parts(x);
    const Tensor means = parts.perChannel(), variances = parts.perChannel();
    inParallel(parts.count(), [&](std::int64_t n) {
        kernels::moments(parts.extent(n), parts.of(x, n), valuesOf(means, n), valuesOf(variances, n));
    });
    Tensor mean = parts.mean(means);
    Tensor variance = parts.mean(variances + (means - mean).square());
    state.runningMean.lerp_(mean, NormState::momentum);
    state.runningVariance.lerp_(variance * (parts.rows() / std::max(parts.rows() - 1, 1.0)), NormState::momentum);
    return {mean, variance};
}

struct NormAddActivate : torch::autograd::Function<NormAddActivate> {
    /// An empty skip adds nothing.
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& skip, const Tensor& weight,
                          const Tensor& bias, const NormState* state, bool elu) {
        const auto statistics =
            state->training ? observeBatch(x, *state) : std::pair(state->runningMean, state->runningVariance);
        const Tensor& mean = statistics.first;
        const Tensor inverseDeviation = (statistics.second + NormState::epsilon).rsqrt();
        const Tensor scale = weight * inverseDeviation;
        const Tensor shift = bias - mean * scale;
        Tensor y = at::empty_like(x);
        const Parts parts(x);
        inParallel(parts.count(), [&](std::int64_t n) {
            kernels::scaleAddActivate(parts.extent(n), parts.of(x, n), valuesOf(scale), valuesOf(shift),
                                      skip.numel() > 0 ? parts.of(skip, n) : nullptr, elu, parts.of(y, n));
        });
        context->save_for_backward({x, y, mean, inverseDeviation, scale});
        context->saved_data["training"] = state->training;
        context->saved_data["elu"] = elu;
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &y = saved[1], &mean = saved[2], &inverseDeviation = saved[3], &scale = saved[4];
        const Parts parts(x);
        const bool elu = context->saved_data["elu"].toBool(), hasSkip = context->needs_input_grad(1);
        const Tensor dY = gradients[0].contiguous(), dSum = at::empty_like(x);
        const Tensor totals = parts.perChannel(), weightedTotals = parts.perChannel();
        inParallel(parts.count(), [&](std::int64_t n) {
            kernels::activateBackward(parts.extent(n), parts.of(dY, n), parts.of(y, n), elu, parts.of(x, n),
                                      valuesOf(mean), parts.of(dSum, n), valuesOf(totals, n),
                                      valuesOf(weightedTotals, n));
        });
        const Tensor dBias = totals.sum(0);
        const Tensor dWeight = weightedTotals.sum(0) * inverseDeviation;

        // In training every row also moves the batch's mean and variance.
        const double share = context->saved_data["training"].toBool() ? 1 / parts.rows() : 0.0;
        const Tensor xScale = scale * inverseDeviation * dWeight * -share;
        const Tensor shift = scale * dBias * -share - xScale * mean;
        const Tensor dX = hasSkip ? at::empty_like(x) : dSum;
        inParallel(parts.count(), [&](std::int64_t n) {
            kernels::blend(parts.extent(n), parts.of(dSum, n), valuesOf(scale), parts.of(x, n), valuesOf(xScale),
                           valuesOf(shift), parts.of(dX, n));
        });
        return {dX, hasSkip ? dSum : Tensor(), dWeight, dBias, Tensor(), Tensor()};
    }
};

} // namespace

Tensor norm(const Tensor& x, const NormState& state) {
    if (state.training && x.numel() == x.size(-1))
        throw Error("This network's batch norm needs at least two clips at a time, on each rank.");
    return at::batch_norm(x.reshape({-1, x.size(-1)}), state.weight, state.bias, state.runningMean,
                          state.runningVariance, state.training, NormState::momentum, NormState::epsilon,
                          /*cudnn_enabled=*/true)
        .view(x.sizes());
}

Tensor normAddActivate(const Tensor& x, const NormState& state, const Tensor& skip, Activation activation) {
    if (!hasKernel(x)) return plain::normAddActivate(x, state, skip, activation);
    return NormAddActivate::apply(x.contiguous(), skip.defined() ? skip.expand_as(x).contiguous() : at::empty({0}),
                                  state.weight, state.bias, &state, activation == Activation::Elu);
}

Tensor plain::normAddActivate(const Tensor& x, const NormState& state, const Tensor& skip, Activation activation) {
    const Tensor sum = skip.defined() ? norm(x, state) + skip : norm(x, state);
    return activation == Activation::Elu ? at::elu(sum) : at::relu(sum);
}

} // namespace kinelens::engine::ops
