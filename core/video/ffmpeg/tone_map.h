#pragma once

#include <QImage>

namespace kinelens::ffmpeg {

enum class HdrCurve : bool { Perceptual, HybridLogGamma };

/// From Format_RGBX64 in BT.2100's colours and curve to Format_RGB32 for a screen. FFmpeg's own mapping takes seconds
/// to set up, for each size and thread.
QImage mapTones(const QImage& hdr, HdrCurve curve);

} // namespace kinelens::ffmpeg
