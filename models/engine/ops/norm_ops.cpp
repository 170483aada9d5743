#include "models/engine/ops/fused.h"
#include "models/engine/ops/ops.h"

namespace kinelens::engine::ops {
namespace {

using kernels::Index;

thread_local Shape copiesOfSamples;

/// A tensor's rows in parts for the threads: its samples, or equal runs of a matrix's rows.
class Parts {
public:
    Parts(const Tensor& x, Shape copies)
        : channels_(x.size(-1)), rows_(x.numel() / channels_),
          count_(x.dim() > 2 ? x.size(0) : std::min<Index>(rows_, 16)), copies_(std::move(copies)) {
        copies_.resize(count_, 1);
        for (Index part = 0; part < count_; ++part)
            allRows_ += rowsWithCopies(part);
    }

    Index count() const { return count_; }
    Index channels() const { return channels_; }
    const Shape& copies() const { return copies_; }
    double allRows() const { return allRows_; }
    kernels::Extent extent(Index part) const { return {1, firstRow(part + 1) - firstRow(part), channels_}; }
    float* of(const Tensor& x, Index part) const { return valuesOf(x) + firstRow(part) * channels_; }
    Tensor perChannel() const { return at::empty({count_, channels_}); }
    double shareOf(Index part) const { return rowsWithCopies(part) / allRows_; }

private:
    Index firstRow(Index part) const { return part * rows_ / count_; }
    double rowsWithCopies(Index part) const { return static_cast<double>(copies_[part] * extent(part).rows()); }

    Index channels_, rows_, count_;
    Shape copies_;
    double allRows_ = 0;
};

/// The batch's mean and variance, which also move the running ones.
std::pair<Tensor, Tensor> observeBatch(const Tensor& x, const Parts& parts, const NormState& state) {
    const Tensor means = parts.perChannel(), variances = parts.perChannel(), shares = at::empty({parts.count()});
    inParallel(parts.count(), [&](Index n) {
        kernels::moments(parts.extent(n), parts.of(x, n), valuesOf(means, n), valuesOf(variances, n));
        valuesOf(shares)[n] = static_cast<float>(parts.shareOf(n));
    });
    Tensor mean = means.t().mv(shares);
    Tensor variance = (means - mean).square_().add_(variances).t().mv(shares);
    state.runningMean.lerp_(mean, NormState::momentum);
    state.runningVariance.lerp_(variance * (parts.allRows() / std::max(parts.allRows() - 1, 1.0)), NormState::momentum);
    return {mean, variance};
}

struct NormAddActivate : torch::autograd::Function<NormAddActivate> {
    /// An empty skip adds nothing.
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& skip, const Tensor& weight,
                          const Tensor& bias, const NormState* state, Activation activation) {
        const Parts parts(x, copiesOfSamples);
        const auto statistics =
            state->training ? observeBatch(x, parts, *state) : std::pair(state->runningMean, state->runningVariance);
        const Tensor factors = at::empty({4, parts.channels()});
        float *mean = valuesOf(factors), *inverseDeviation = valuesOf(factors, 1), *scale = valuesOf(factors, 2),
              *shift = valuesOf(factors, 3);
        const float *weights = valuesOf(weight), *biases = valuesOf(bias), *variance = valuesOf(statistics.second);
        std::copy_n(valuesOf(statistics.first), parts.channels(), mean);
        for (Index c = 0; c < parts.channels(); ++c) {
            inverseDeviation[c] = static_cast<float>(1 / std::sqrt(variance[c] + NormState::epsilon));
            scale[c] = weights[c] * inverseDeviation[c];
            shift[c] = biases[c] - mean[c] * scale[c];
        }
        Tensor y = at::empty_like(x);
        inParallel(parts.count(), [&](Index n) {
            kernels::scaleAddActivate(parts.extent(n), parts.of(x, n), scale, shift,
                                      skip.numel() > 0 ? parts.of(skip, n) : nullptr, activation, parts.of(y, n));
        });
        context->save_for_backward({x, activation == Activation::None ? x : y, factors});
        context->saved_data["training"] = state->training;
        context->saved_data["activation"] = static_cast<Index>(activation);
        context->saved_data["copies"] = parts.copies();
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &y = saved[1];
        const float *mean = valuesOf(saved[2]), *inverseDeviation = valuesOf(saved[2], 1),
                    *scale = valuesOf(saved[2], 2);
        const Parts parts(x, context->saved_data["copies"].toIntVector());
        const auto activation = static_cast<Activation>(context->saved_data["activation"].toInt());
        const bool hasSkip = context->needs_input_grad(1), isBare = activation == Activation::None;
        const Tensor dY = gradients[0].contiguous(), dSum = isBare ? dY : at::empty_like(x);
        const Tensor totals = parts.perChannel(), weightedTotals = parts.perChannel();
        inParallel(parts.count(), [&](Index n) {
            kernels::activateBackward(parts.extent(n), parts.of(dY, n), parts.of(y, n), activation, parts.of(x, n),
                                      mean, parts.of(dSum, n), valuesOf(totals, n), valuesOf(weightedTotals, n));
        });
        const Tensor dBias = totals.sum(0), dWeight = weightedTotals.sum(0).mul_(saved[2][1]);

        // In training every row also moves the batch's mean and variance, and so does each of its copies.
        const double share = context->saved_data["training"].toBool() ? 1 / parts.allRows() : 0.0;
        const Tensor dX = hasSkip || isBare ? at::empty_like(x) : dSum;
        inParallel(parts.count(), [&](Index n) {
            float *xScale = valuesOf(totals, n), *shift = valuesOf(weightedTotals, n);
            const float *dWeights = valuesOf(dWeight), *dBiases = valuesOf(dBias);
            const auto own = static_cast<float>(-share * static_cast<double>(parts.copies()[n]));
            for (Index c = 0; c < parts.channels(); ++c) {
                xScale[c] = own * scale[c] * inverseDeviation[c] * dWeights[c];
                shift[c] = own * scale[c] * dBiases[c] - xScale[c] * mean[c];
            }
            kernels::blend(parts.extent(n), parts.of(dSum, n), scale, parts.of(x, n), xScale, shift, parts.of(dX, n));
        });
        return {dX, hasSkip ? dSum : Tensor(), dWeight, dBias, Tensor(), Tensor()};
    }
};

} // namespace

Copies::Copies(Shape counts) {
    copiesOfSamples = std::move(counts);
}

Copies::~Copies() {
    copiesOfSamples.clear();
}

Tensor normAddActivate(const Tensor& x, const NormState& state, const Tensor& skip, Activation activation) {
    if (state.training && x.numel() == x.size(-1))
        throw Error("This network's batch norm needs at least two clips at a time, on each rank.");
    if (!hasKernel(x)) return plain::normAddActivate(x, state, skip, activation);
    return NormAddActivate::apply(x.contiguous(), skip.defined() ? skip.expand_as(x).contiguous() : at::empty({0}),
                                  state.weight, state.bias, &state, activation);
}

Tensor plain::normAddActivate(const Tensor& x, const NormState& state, const Tensor& skip, Activation activation) {
    Tensor sum = at::batch_norm(x.reshape({-1, x.size(-1)}), state.weight, state.bias, state.runningMean,
                                state.runningVariance, state.training, NormState::momentum, NormState::epsilon,
                                /*cudnn_enabled=*/true)
                     .view(x.sizes());
    if (skip.defined()) sum = sum + skip;
    if (activation == Activation::None) return sum;
    return activation == Activation::Elu ? at::elu(sum) : at::relu(sum);
}

} // namespace kinelens::engine::ops
