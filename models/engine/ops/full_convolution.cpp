// A convolution over time as products of spectra. A tile of 16 frames takes 35 products of channels by channels, where
// nine taps would take 144.

#include "models/engine/ops/fused.h"
#include "models/engine/ops/ops.h"

#include <numbers>

namespace kinelens::engine::ops {
namespace {

using kernels::Index;
using kernels::Matrix;

/// outputs = back ((ofFilter taps) * (ofInputs inputs)), by the discrete Fourier transform of real numbers, with
/// Gauss's three products for each complex one.
struct Transform {
    Transform(Index outputs, Index taps) {
        const Index length = outputs + taps - 1, count = 3 * ((length - 1) / 2) + 2 - length % 2;
        ofInputs = at::empty({count, length});
        ofFilter = at::empty({count, taps});
        back = at::empty({outputs, count});
        for (Index frequency = 0, row = 0; 2 * frequency <= length; ++frequency) {
            // Each factor is so much of the cosine and so much of the sine.
            using Mix = std::array<double, 2>;
            const auto fill = [&](Matrix matrix, Mix mix) {
                for (Index at = 0; at < matrix.columns; ++at) {
                    const double angle =
                        2 * std::numbers::pi * static_cast<double>(frequency * at) / static_cast<double>(length);
                    matrix.row(row)[at * matrix.columnStep] =
                        static_cast<float>(mix[0] * std::cos(angle) + mix[1] * std::sin(angle));
                }
            };
            const auto add = [&](Mix inputs, Mix filter, Mix output, double weight) {
                const double share = weight / static_cast<double>(length);
                fill(matrixOf(ofInputs), inputs);
                fill(matrixOf(ofFilter), filter);
                fill(matrixOf(back).transposed(), {share * output[0], share * output[1]});
                ++row;
            };
            if (frequency == 0 || 2 * frequency == length) {
                add({1, 0}, {1, 0}, {1, 0}, 1);
                continue;
            }
            add({1, 0}, {1, 0}, {1, 1}, 2);
            add({0, 1}, {0, 1}, {1, -1}, 2);
            add({1, -1}, {1, 1}, {0, -1}, 2);
        }
    }

    Tensor ofInputs, ofFilter, back;
};

/// A group of tiles, transformed: for each point of the spectrum, a matrix with a row for each tile.
struct Spectra {
    float* values;
    Index points, tiles, channels;

    /// The gap keeps the points off each other's sets in the cache.
    Index step() const { return tiles * channels + 16; }
    Matrix atPoint(Index point) const { return {values + point * step(), tiles, channels}; }
    Matrix ofTile(Index tile) const { return {values + tile * channels, points, channels, step()}; }
};

/// The tiles of every joint of [N, V, T, C]. With a stride, that many frames count as one with their channels side by
/// side, under a shorter filter.
class Tiles {
public:
    Tiles(const Tensor& x, const Tensor& weight, Index stride)
        : frames_(x.size(2)), channels_(x.size(3)), taps_(weight.size(3)), stride_(stride),
          outputs_((frames_ - 1) / stride + 1), each_((outputs_ + 19) / 20), length_((outputs_ + each_ - 1) / each_),
          joints_(x.size(0) * x.size(1)), atOnce_(std::max<Index>(1, std::clamp<Index>(channels_, 48, 256) / each_)),
          transform_(length_, (taps_ + stride - 1) / stride) {}

    Index outputs() const { return outputs_; }
    Index jointsIn(Index tiles) const { return tiles / each_; }
    Index points() const { return transform_.back.size(1); }
    PerThread roomFor(Index channels) const {
        return PerThread(points() * Spectra{nullptr, 0, atOnce_ * each_, channels}.step());
    }

    /// [points, stride C, outputs], or with the last two exchanged.
    Tensor spectrumOf(const Tensor& weight, bool transposed) const {
        const Index taps = transform_.ofFilter.size(1), outputs = weight.size(0);
        const Tensor phases = at::pad(weight, {0, taps * stride_ - taps_}).view({outputs, channels_, taps, stride_});
        const Tensor ordered = transposed ? phases.permute({2, 0, 3, 1}) : phases.permute({2, 3, 1, 0});
        return transform_.ofFilter.mm(ordered.reshape({taps, -1}))
            .view({points(), transposed ? outputs : stride_ * channels_, -1});
    }

    /// From the gradient of a transposed spectrum.
    Tensor weightGradient(const Tensor& dSpectrum) const {
        const Tensor dPhases =
            transform_.ofFilter.t().mm(dSpectrum.flatten(1)).view({-1, dSpectrum.size(1), stride_, channels_});
        return dPhases.permute({1, 3, 0, 2}).flatten(2).narrow(2, 0, taps_).unsqueeze(2);
    }

    /// `work` gets the first of some joints, counted through the batch, and the count of their tiles.
    template <typename Work>
    void forGroups(const Work& work) const {
        const Index threads = at::get_num_threads();
        const Index groups = ((joints_ + atOnce_ - 1) / atOnce_ + threads - 1) / threads * threads;
        inParallel(groups, [&](Index index) {
            const Index first = index * joints_ / groups, count = (index + 1) * joints_ / groups - first;
            if (count > 0) work(first, count * each_);
        });
    }

    /// `visit` gets the part of the transform that meets frames inside the clip, those frames, and their spectrum.
    template <typename Visit>
    void forInputs(const Tensor& x, Index firstJoint, const Spectra& spectra, const Visit& visit) const {
        const Matrix whole = matrixOf(transform_.ofInputs);
        for (Index tile = 0; tile < spectra.tiles; ++tile)
            for (Index phase = 0; phase < stride_; ++phase) {
                const Index origin = tile % each_ * length_ * stride_ - taps_ / 2 + phase;
                const Index first = (std::max<Index>(0, -origin) + stride_ - 1) / stride_;
                const Index count =
                    std::max<Index>(0, std::min(whole.columns, (frames_ - origin + stride_ - 1) / stride_) - first);
                float* start = matrixOf(x, firstJoint + tile / each_).row(count > 0 ? origin + first * stride_ : 0);
                visit(whole.someColumns(first, count), Matrix{start, count, channels_, stride_ * channels_},
                      spectra.ofTile(tile).someColumns(phase * channels_, channels_));
            }
    }

    /// Likewise, for the way back.
    template <typename Visit>
    void forOutputs(const Tensor& y, Index firstJoint, const Spectra& spectra, const Visit& visit) const {
        for (Index tile = 0; tile < spectra.tiles; ++tile) {
            const Index first = std::min(outputs_, tile % each_ * length_), count = std::min(length_, outputs_ - first);
            visit(matrixOf(transform_.back).someRows(0, count),
                  matrixOf(y, firstJoint + tile / each_).someRows(first, count), spectra.ofTile(tile));
        }
    }

private:
    Index frames_, channels_, taps_, stride_, outputs_, each_, length_, joints_, atOnce_;
    Transform transform_;
};

void transformInputs(Matrix transform, Matrix frames, Matrix spectrum) {
    kernels::multiply(transform, frames, spectrum);
}

struct FullConvolution : torch::autograd::Function<FullConvolution> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight, const Tensor& bias,
                          Index stride) {
        const Tiles tiles(x, weight, stride);
        const Tensor filter = tiles.spectrumOf(weight, false);
        Tensor y = at::empty({x.size(0), x.size(1), tiles.outputs(), weight.size(0)});
        const PerThread inputRoom = tiles.roomFor(filter.size(1)), outputRoom = tiles.roomFor(y.size(3));
        tiles.forGroups([&](Index first, Index count) {
            const Spectra inputs{inputRoom.mine(), tiles.points(), count, filter.size(1)};
            const Spectra outputs{outputRoom.mine(), tiles.points(), count, y.size(3)};
            tiles.forInputs(x, first, inputs, transformInputs);
            for (Index point = 0; point < tiles.points(); ++point)
                kernels::multiply(inputs.atPoint(point), matrixOf(filter, point), outputs.atPoint(point));
            tiles.forOutputs(y, first, outputs, [&](Matrix back, Matrix frames, Matrix spectrum) {
                kernels::multiply(back, spectrum, frames, valuesOf(bias));
            });
        });
        context->save_for_backward({x, weight, bias});
        context->saved_data["stride"] = stride;
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &weight = saved[1];
        const Tiles tiles(x, weight, context->saved_data["stride"].toInt());
        const Tensor filter = tiles.spectrumOf(weight, true), dY = gradients[0].contiguous(), dX = at::empty_like(x);
        const Index outputs = filter.size(1), inputs = filter.size(2), ofJoint = x.size(2) * x.size(3);
        const PerThread inputRoom = tiles.roomFor(inputs), outputRoom = tiles.roomFor(outputs);
        const PerThread dFilter = PerThread::sumsFor(filter), dBias = PerThread::sumsFor(saved[2]);
        tiles.forGroups([&](Index first, Index count) {
            const Spectra spectra{inputRoom.mine(), tiles.points(), count, inputs};
            const Spectra dOutputs{outputRoom.mine(), tiles.points(), count, outputs};
            tiles.forInputs(x, first, spectra, transformInputs);
            tiles.forOutputs(dY, first, dOutputs, [&](Matrix back, Matrix frames, Matrix spectrum) {
                kernels::multiply(back.transposed(), frames, spectrum);
                kernels::addColumnSums(frames, dBias.mine());
            });
            // The inputs' gradients take their place.
            for (Index point = 0; point < tiles.points(); ++point) {
                kernels::addProduct(dOutputs.atPoint(point).transposed(), spectra.atPoint(point),
                                    {dFilter.mine() + point * outputs * inputs, outputs, inputs});
                kernels::multiply(dOutputs.atPoint(point), matrixOf(filter, point), spectra.atPoint(point));
            }
            std::fill_n(matrixOf(dX, first).values, tiles.jointsIn(count) * ofJoint, 0.0F);
            tiles.forInputs(dX, first, spectra, [](Matrix transform, Matrix frames, Matrix spectrum) {
                kernels::addProduct(transform.transposed(), spectrum, frames);
            });
        });
        return {dX, tiles.weightGradient(dFilter.total()), dBias.total(), Tensor()};
    }
};

} // namespace

Tensor convolveFully(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride,
                     std::int64_t dilation) {
    // Otherwise the transforms cost more than they save: the filter's alone is as much work as some hundred frames.
    const bool pays = dilation == 1 && weight.size(3) >= 7 && x.numel() / x.size(3) >= 1024 * stride;
    if (!hasKernel(x) || !pays) return plain::convolveFully(x, weight, bias, stride, dilation);
    return FullConvolution::apply(x.contiguous(), weight, bias, stride);
}

Tensor plain::convolveFully(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride,
                            std::int64_t dilation) {
    // The permutes copy nothing: [N, V, T, C] is the channels-last form of [N, C, V, T].
    const Shape padding{0, weight.size(3) / 2 * dilation};
    return at::conv2d(x.contiguous().permute({0, 3, 1, 2}), weight, bias, {1, stride}, padding, {1, dilation})
        .permute({0, 2, 3, 1});
}

} // namespace kinelens::engine::ops
