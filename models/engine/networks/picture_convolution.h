#pragma once

#include "models/engine/networks/layers.h"

namespace kinelens::engine {

/// A convolution of a pretrained network, on [N, C, rows, columns] with the channels last in memory. Its batch norm,
/// if it had one, is a fixed `scale` and the bias.
class PictureConvolution : public Affine {
public:
    struct Shape {
        std::int64_t inputs;
        std::int64_t outputs;
        std::int64_t kernel = 3;
        std::int64_t stride = 1;
        bool relu = true;
    };

    /// Without an initialiser the weights are zeros, to be loaded.
    PictureConvolution(Shape shape, Initialiser* initialiser);

    /// ReLU(convolution + skip). It goes through spectra where those pay. Otherwise, where no gradient is wanted, it is
    /// one call of oneDNN, on weights kept in its layout.
    Tensor forward(const Tensor& x, const Tensor& skip = {});
    /// The same in plain operations.
    Tensor plain(const Tensor& x, const Tensor& skip = {}) const;

private:
    Tensor scaledWeight() const { return weight * scale_.view({-1, 1, 1, 1}); }
    Tensor finish(Tensor y, const Tensor& skip) const;
    void pack(const Tensor& x);

    Shape shape_;
    Tensor scale_;
    Tensor packedWeight_;
    Tensor packedBias_;
    Tensor spectrum_;
    std::int64_t keptVersion_ = -1; ///< Of the weight that those were made from.
};

} // namespace kinelens::engine
