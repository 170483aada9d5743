#pragma once

#include "core/flow/flow_field.h"

#include <QImage>

namespace kinelens {

/// The part of a picture that a network gets, in shares of its width and height.
struct PictureCrop {
    QRectF area{0, 0, 1, 1};
    bool mirrored = false;
};

/// Fills an image of Format_RGB888 with flow as a network gets it, which is LRCN's way: red is the motion to the right,
/// green that down and blue the length, each 128 and 16 for every pixel. The flow is multiplied by `scale` first.
/// Mirroring also turns horizontal motion round.
void paintFlowImage(const FlowField& flow, float scale, PictureCrop crop, QImage& image);

} // namespace kinelens
