#pragma once

#include "core/flow/flow_field.h"

#include <QImage>

namespace kinelens {

/// The hue gives the direction, and the colour is full at `reach` pixels. Stillness is white, and the unknown black.
QImage colourWheel(const FlowField& flow, float reach);

/// The wheel itself, on a clear ground.
QImage colourWheelKey(int side);

/// A length that only a hundredth of the pixels exceed, and at least half a pixel.
float usualReach(const FlowField& flow);

} // namespace kinelens
