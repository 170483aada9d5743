#pragma once

#include "core/skeleton/skeletons.h"

#include <QImage>

namespace kinelens {

/// Where the camera that films the synthetic performances sees a point.
QPointF inPicture(QVector3D point, QSize picture);

/// Draws one frame's body as rods, and its arms last, so that they show against it.
void drawBody(QImage& picture, const Skeletons& performance, qsizetype frame, QRgb body, QRgb arms);

inline constexpr QSize syntheticVideoSize(240, 180);

/// What the hands hold, which no skeleton shows.
enum class Prop : quint8 { None, Pen, Phone };

/// An MP4 file of a synthetic performance, at 30 frames a second. The room and the clothes follow from the seed.
QByteArray filmVideo(const Skeletons& performance, std::uint64_t seed, Prop prop = Prop::None, bool leftHanded = false);

} // namespace kinelens
