#pragma once

#include "importers/exporter.h"

namespace kinelens {

/// One frame, upright.
void writeVideoPicture(const Stream& stream, const WriteOptions& options, const QString& path);
/// Frames x height x width x 3 bytes, or one frame's.
void writeVideoNpy(const Stream& stream, const WriteOptions& options, const QString& path);
/// Upright, with square pixels, at its mean rate, and without sound.
void writeVideoMp4(const Stream& stream, const WriteOptions& options, const QString& path);

/// One frame, in the colours of the wheel.
void writeFlowPicture(const Stream& stream, const WriteOptions& options, const QString& path);
/// Frames x height x width x 2 floats, or one frame's.
void writeFlowNpy(const Stream& stream, const WriteOptions& options, const QString& path);
void writeFlowFlo(const Stream& stream, const WriteOptions& options, const QString& path);

} // namespace kinelens
