#include "models/engine/ops/picture_ops.h"

#include "models/engine/ops/spectral_convolution.h"
#include "models/engine/ops/winograd_kernels.h"

namespace kinelens::engine::ops {
namespace {

using kernels::Index;
using kernels::Square;

Index tilesAlong(Index pixels) {
    return (pixels + 3) / 4;
}

/// Of [N, rows, columns, C]. Tiles overlap, so each picture stays with one thread.
class PictureTiles {
public:
    PictureTiles(const Tensor& x, const Tensor& /*weight*/, Index /*stride*/)
        : pictures_(x.size(0)), rows_(x.size(1)), columns_(x.size(2)), each_(tilesAlong(rows_) * tilesAlong(columns_)),
          atOnce_(std::clamp<Index>(x.size(3) / 2, 36, 256)) {}

    Shape outputShape(Index channels) const { return {pictures_, rows_, columns_, channels}; }
    static Index points() { return 36; }
    Index mostInGroup() const { return atOnce_; }

    /// [points, inputs, outputs], or with the last two exchanged.
    static Tensor spectrumOf(const Tensor& weight, bool transposed) {
        const Tensor ordered = transposed ? weight.permute({2, 3, 0, 1}) : weight.permute({2, 3, 1, 0});
        return ofFilter().mm(ordered.reshape({9, -1})).view({points(), ordered.size(2), -1});
    }

    static Tensor weightGradient(const Tensor& dSpectrum) {
        return ofFilter().t().mm(dSpectrum.flatten(1)).view({3, 3, dSpectrum.size(1), -1}).permute({2, 3, 0, 1});
    }

    /// `work` gets the first of some tiles, counted through the batch, and their count.
    template <typename Work>
    void forGroups(const Work& work) const {
        at::parallel_for(0, pictures_, 1, [&](Index begin, Index end) {
            const Index tiles = (end - begin) * each_, groups = (tiles + atOnce_ - 1) / atOnce_;
            for (Index group = 0; group < groups; ++group)
                work(begin * each_ + group * tiles / groups, (group + 1) * tiles / groups - group * tiles / groups);
        });
    }

    void fromInputs(const Tensor& x, const Spectra& spectra) const {
        forTiles(x, 6, spectra, [&](const Square& pixels, const Square& points) {
            kernels::transformPixels(pixels, points, spectra.channels);
        });
    }

    void toOutputs(const Spectra& spectra, const float* bias, const Tensor& y) const {
        forTiles(y, 4, spectra, [&](const Square& pixels, const Square& points) {
            kernels::transformPoints(points, bias, pixels, spectra.channels);
        });
    }

    void fromOutputGradients(const Tensor& dY, const Spectra& spectra, float* dBias) const {
        forTiles(dY, 4, spectra, [&](const Square& pixels, const Square& points) {
            kernels::transformOutputs(pixels, points, spectra.channels);
        });
        kernels::addColumnSums(spectra.atPoint(7), dBias); // there, each pixel counts once
    }

    void toInputGradients(const Spectra& spectra, const Tensor& dX) const {
        for (Index picture = (spectra.first + each_ - 1) / each_; picture * each_ < spectra.first + spectra.tiles;
             ++picture)
            std::fill_n(valuesOf(dX, picture), rows_ * columns_ * spectra.channels, 0.0F);
        forTiles(dX, 6, spectra, [&](const Square& pixels, const Square& points) {
            kernels::addToPixels(points, pixels, spectra.channels);
        });
    }

private:
    static Tensor ofFilter() {
        const Tensor along = at::tensor({6.0F, 0.0F, 0.0F, -4.0F, -4.0F, -4.0F, -4.0F, 4.0F, -4.0F, 1.0F, 2.0F, 4.0F,
                                         1.0F, -2.0F, 4.0F, 0.0F, 0.0F, 24.0F})
                                 .view({6, 3}) /
                             24;
        return at::kron(along, along);
    }

    /// Pixels outside the picture are one that starts as zeros.
    template <typename Visit>
    void forTiles(const Tensor& x, Index side, const Spectra& spectra, const Visit& visit) const {
        std::vector<float> outside(spectra.channels);
        const Index across = tilesAlong(columns_), margin = (side - 4) / 2;
        float* all = valuesOf(x);
        for (Index index = 0; index < spectra.tiles; ++index) {
            const Index tile = spectra.first + index, top = tile % each_ / across * 4 - margin,
                        left = tile % each_ % across * 4 - margin;
            float* picture = all + tile / each_ * rows_ * columns_ * spectra.channels;
            Square pixels{}, points{};
            for (Index row = top, at = 0; row < top + side; ++row)
                for (Index column = left; column < left + side; ++column) {
                    const bool isInside = row >= 0 && row < rows_ && column >= 0 && column < columns_;
                    pixels[at++] = isInside ? picture + (row * columns_ + column) * spectra.channels : outside.data();
                }
            for (Index point = 0; point < spectra.points; ++point)
                points[point] = spectra.atPoint(point).row(index);
            visit(pixels, points);
        }
    }

    Index pictures_, rows_, columns_, each_, atOnce_;
};

using Convolution = SpectralConvolution<PictureTiles>;

Tensor withChannelsLast(const Tensor& x) {
    return x.permute({0, 2, 3, 1}).contiguous();
}

} // namespace

bool spectraPay(const Tensor& x, const Tensor& weight, std::int64_t stride) {
    const Index inputs = weight.size(1), threads = at::get_num_threads();
    const bool fits = hasKernel(x) && stride == 1 && weight.size(2) == 3 && inputs % kernels::channelsAtOnce == 0 &&
                      weight.size(0) % kernels::channelsAtOnce == 0;
    // Each thread reads the filter's whole spectrum, which is four times the weight.
    return fits && inputs >= 64 && x.size(0) / threads * tilesAlong(x.size(2)) * tilesAlong(x.size(3)) >= 32;
}

Tensor convolveThroughSpectra(const Tensor& x, const Tensor& weight, const Tensor& bias) {
    return Convolution::apply(withChannelsLast(x), weight, bias, 1).permute({0, 3, 1, 2});
}

Tensor spectrumOf(const Tensor& weight) {
    return PictureTiles::spectrumOf(weight, false);
}

Tensor convolveWithSpectrum(const Tensor& x, const Tensor& spectrum, const Tensor& bias) {
    const Tensor dense = withChannelsLast(x);
    return Convolution::convolve({dense, {}, 1}, dense, spectrum, bias).permute({0, 3, 1, 2});
}

} // namespace kinelens::engine::ops
