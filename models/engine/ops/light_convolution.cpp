#include "models/engine/ops/fused.h"
#include "models/engine/ops/ops.h"

namespace kinelens::engine::ops {
namespace {

using kernels::Index;
using kernels::Matrix;

/// Takes a few joints at a time through the filter and the mix, within the cache.
class Runs {
public:
    Runs(const Tensor& x, Index stride)
        : all_(x.size(0) * x.size(1)), frames_(x.size(2)), channels_(x.size(3)), stride_(stride),
          outputs_((frames_ - 1) / stride + 1), atOnce_(std::max<Index>(1, 256 / outputs_)),
          padded_(PerThread::sumsFor(at::empty({frames_ + kernels::lightTaps, channels_}))),
          filtered_(atOnce_ * outputs_ * channels_) {}

    Index outputs() const { return outputs_; }

    /// `work` gets the first of some joints, counted through the batch, and their rows after the filter.
    template <typename Work>
    void forEach(const Tensor& x, const Tensor& filter, const Tensor& bias, const Work& work) const {
        inParallel((all_ + atOnce_ - 1) / atOnce_, [&](Index run) {
            const Index first = run * atOnce_, count = std::min(atOnce_, all_ - first);
            const Matrix rows = filtered_.mine(count * outputs_, channels_);
            for (Index joint = 0; joint < count; ++joint)
                kernels::filterChannels(padded(x, first + joint), stride_, valuesOf(filter), valuesOf(bias),
                                        rows.someRows(joint * outputs_, outputs_));
            work(first, rows);
        });
    }

    /// A joint's frames, between zeros.
    const float* padded(const Tensor& x, Index joint) const {
        std::copy_n(matrixOf(x, joint).values, frames_ * channels_,
                    padded_.mine() + kernels::lightTaps / 2 * channels_);
        return padded_.mine();
    }

private:
    Index all_, frames_, channels_, stride_, outputs_, atOnce_;
    PerThread padded_, filtered_;
};

struct LightConvolution : torch::autograd::Function<LightConvolution> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& filter, const Tensor& filterBias,
                          const Tensor& mix, const Tensor& mixBias, Index stride) {
        const Runs runs(x, stride);
        const Tensor across = mix.t().contiguous();
        Tensor y = at::empty({x.size(0), x.size(1), runs.outputs(), mix.size(0)});
        runs.forEach(x, filter, filterBias, [&](Index first, Matrix rows) {
            kernels::multiply(rows, matrixOf(across), {matrixOf(y, first).values, rows.rows, y.size(3)},
                              valuesOf(mixBias));
        });
        context->save_for_backward({x, filter, filterBias, mix, mixBias});
        context->saved_data["stride"] = stride;
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &filter = saved[1], &mix = saved[3];
        const Index stride = context->saved_data["stride"].toInt(), channels = x.size(3);
        const Runs runs(x, stride);
        const Tensor dY = gradients[0].contiguous(), dX = at::empty_like(x);
        const Tensor reversed = filter.flip(0), noBias = at::zeros({channels});
        const PerThread dFilter = PerThread::sumsFor(filter), dMix = PerThread::sumsFor(mix),
                        dMixBias = PerThread::sumsFor(saved[4]);
        // The gradient of each output lies at its own frame, among zeros.
        const PerThread spread = PerThread::sumsFor(at::empty({x.size(2) + kernels::lightTaps, channels}));
        runs.forEach(x, filter, saved[2], [&](Index first, Matrix rows) {
            const Matrix dMixed{matrixOf(dY, first).values, rows.rows, dY.size(3)};
            kernels::addProduct(dMixed.transposed(), rows, dMix.mine(mix.size(0), channels));
            kernels::addColumnSums(dMixed, dMixBias.mine());
            kernels::multiply(dMixed, matrixOf(mix), rows);
            for (Index joint = 0; joint < rows.rows / runs.outputs(); ++joint) {
                const Matrix dRows = rows.someRows(joint * runs.outputs(), runs.outputs());
                kernels::addFilterGradient(runs.padded(x, first + joint), stride, dRows, dFilter.mine());
                kernels::copy(dRows, {spread.mine() + kernels::lightTaps / 2 * channels, dRows.rows, channels,
                                      stride * channels});
                kernels::filterChannels(spread.mine(), 1, valuesOf(reversed), valuesOf(noBias),
                                        matrixOf(dX, first + joint));
            }
        });
        const Tensor dBias = dMixBias.total();
        return {dX, dFilter.total(), mix.t().mv(dBias), dMix.total(), dBias, Tensor()};
    }
};

} // namespace

Tensor convolveLightly(const Tensor& x, const Tensor& filter, const Tensor& filterBias, const Tensor& mix,
                       const Tensor& mixBias, std::int64_t stride) {
    if (!hasKernel(x) || filter.size(0) != kernels::lightTaps)
        return plain::convolveLightly(x, filter, filterBias, mix, mixBias, stride);
    return LightConvolution::apply(x.contiguous(), filter.contiguous(), filterBias, mix.contiguous(), mixBias, stride);
}

Tensor plain::convolveLightly(const Tensor& x, const Tensor& filter, const Tensor& filterBias, const Tensor& mix,
                              const Tensor& mixBias, std::int64_t stride) {
    const std::int64_t taps = filter.size(0), channels = filter.size(1);
    const Tensor filtered = at::conv2d(x.permute({0, 3, 1, 2}), filter.t().reshape({channels, 1, 1, taps}), filterBias,
                                       {1, stride}, Shape{0, taps / 2}, {1, 1}, channels);
    return at::linear(filtered.permute({0, 2, 3, 1}).contiguous(), mix, mixBias);
}

} // namespace kinelens::engine::ops
