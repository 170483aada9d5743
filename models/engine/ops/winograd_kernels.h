#pragma once

// Winograd's F(4 x 4, 3 x 3), as Lavin and Gray (2016) give it: 36 products for what would take 144.

#include "models/engine/ops/product.h"

#include <array>

namespace kinelens::engine::kernels {

inline constexpr Index channelsAtOnce = 16;

/// A square of pixels or of points, row by row. Each has the same count of channels, a multiple of channelsAtOnce.
using Square = std::array<float*, 36>;

/// From 6 x 6 pixels to as many points, and the gradients' way back, which is added to the pixels.
void transformPixels(const Square& pixels, const Square& points, Index channels);
void addToPixels(const Square& points, const Square& pixels, Index channels);
/// From 6 x 6 points to 4 x 4 outputs, and the gradients' way back.
void transformPoints(const Square& points, const float* bias, const Square& outputs, Index channels);
void transformOutputs(const Square& outputs, const Square& points, Index channels);

} // namespace kinelens::engine::kernels
