// The convolution over time. A tile of 16 frames takes 35 products of channels by channels, where nine taps take 144.

#include "models/engine/ops/ops.h"
#include "models/engine/ops/spectral_convolution.h"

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

/// The tiles of every joint of [N, V, T, C]. With a stride, that many frames count as one with their channels side by
/// side, under a shorter filter.
class Tiles {
public:
    Tiles(const Tensor& x, const Tensor& weight, Index stride)
        : samples_(x.size(0)), frames_(x.size(2)), channels_(x.size(3)), taps_(weight.size(3)), stride_(stride),
          outputs_((frames_ - 1) / stride + 1), each_((outputs_ + 19) / 20), length_((outputs_ + each_ - 1) / each_),
          joints_(x.size(0) * x.size(1)), atOnce_(std::max<Index>(1, std::clamp<Index>(channels_, 48, 256) / each_)),
          transform_(length_, (taps_ + stride - 1) / stride) {}

    Shape outputShape(Index channels) const { return {samples_, joints_ / samples_, outputs_, channels}; }
    Index points() const { return transform_.back.size(1); }
    Index mostInGroup() const { return atOnce_ * each_; }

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

    void fromInputs(const Tensor& x, const Spectra& spectra) const {
        forInputs(x, spectra, [](Matrix transform, Matrix frames, Matrix spectrum) {
            kernels::multiply(transform, frames, spectrum);
        });
    }

    void toOutputs(const Spectra& spectra, const float* bias, const Tensor& y) const {
        forOutputs(y, spectra, [&](Matrix back, Matrix frames, Matrix spectrum) {
            kernels::multiply(back, spectrum, frames, bias);
        });
    }

    void fromOutputGradients(const Tensor& dY, const Spectra& spectra, float* dBias) const {
        forOutputs(dY, spectra, [&](Matrix back, Matrix frames, Matrix spectrum) {
            kernels::multiply(back.transposed(), frames, spectrum);
            kernels::addColumnSums(frames, dBias);
        });
    }

    void toInputGradients(const Spectra& spectra, const Tensor& dX) const {
        std::fill_n(matrixOf(dX, spectra.first).values, spectra.tiles / each_ * frames_ * channels_, 0.0F);
        forInputs(dX, spectra, [](Matrix transform, Matrix frames, Matrix spectrum) {
            kernels::addProduct(transform.transposed(), spectrum, frames);
        });
    }

private:
    /// `visit` gets the part of the transform that meets frames inside the clip, those frames, and their spectrum.
    template <typename Visit>
    void forInputs(const Tensor& x, const Spectra& spectra, const Visit& visit) const {
        const Matrix whole = matrixOf(transform_.ofInputs);
        for (Index tile = 0; tile < spectra.tiles; ++tile)
            for (Index phase = 0; phase < stride_; ++phase) {
                const Index origin = tile % each_ * length_ * stride_ - taps_ / 2 + phase;
                const Index first = (std::max<Index>(0, -origin) + stride_ - 1) / stride_;
                const Index count =
                    std::max<Index>(0, std::min(whole.columns, (frames_ - origin + stride_ - 1) / stride_) - first);
                float* start = matrixOf(x, spectra.first + tile / each_).row(count > 0 ? origin + first * stride_ : 0);
                visit(whole.someColumns(first, count), Matrix{start, count, channels_, stride_ * channels_},
                      spectra.ofTile(tile).someColumns(phase * channels_, channels_));
            }
    }

    /// Likewise, for the way back.
    template <typename Visit>
    void forOutputs(const Tensor& y, const Spectra& spectra, const Visit& visit) const {
        for (Index tile = 0; tile < spectra.tiles; ++tile) {
            const Index first = std::min(outputs_, tile % each_ * length_), count = std::min(length_, outputs_ - first);
            visit(matrixOf(transform_.back).someRows(0, count),
                  matrixOf(y, spectra.first + tile / each_).someRows(first, count), spectra.ofTile(tile));
        }
    }

    Index samples_, frames_, channels_, taps_, stride_, outputs_, each_, length_, joints_, atOnce_;
    Transform transform_;
};

} // namespace

Tensor convolveFully(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride,
                     std::int64_t dilation) {
    // Otherwise the transforms cost more than they save: the filter's alone is as much work as some hundred frames.
    const bool pays = dilation == 1 && weight.size(3) >= 7 && x.numel() / x.size(3) >= 1024 * stride;
    if (!hasKernel(x) || !pays) return plain::convolveFully(x, weight, bias, stride, dilation);
    return SpectralConvolution<Tiles>::apply(x.contiguous(), weight, bias, stride);
}

Tensor plain::convolveFully(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t stride,
                            std::int64_t dilation) {
    // The permutes copy nothing: [N, V, T, C] is the channels-last form of [N, C, V, T].
    const Shape padding{0, weight.size(3) / 2 * dilation};
    return at::conv2d(x.contiguous().permute({0, 3, 1, 2}), weight, bias, {1, stride}, padding, {1, dilation})
        .permute({0, 2, 3, 1});
}

} // namespace kinelens::engine::ops
