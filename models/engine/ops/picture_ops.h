#pragma once

// The 3 x 3 convolution of pictures, through Winograd's spectra. Shapes are conv2d's: [N, C, rows, columns], laid out
// with the channels last, and weights of [outputs, inputs, 3, 3].

#include "models/engine/tensors.h"

namespace kinelens::engine::ops {

/// Whether these convolutions can take the work, and would be quicker than conv2d.
bool spectraPay(const Tensor& x, const Tensor& weight, std::int64_t stride);

/// Padded to keep the size.
Tensor convolveThroughSpectra(const Tensor& x, const Tensor& weight, const Tensor& bias);

/// The same without gradients, for a weight that stays.
Tensor spectrumOf(const Tensor& weight);
Tensor convolveWithSpectrum(const Tensor& x, const Tensor& spectrum, const Tensor& bias);

} // namespace kinelens::engine::ops
