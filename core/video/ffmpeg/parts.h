#pragma once

#include "core/video/codecs.h"
#include "core/video/ffmpeg/handles.h"

namespace kinelens::ffmpeg {

Input openContainer(const QString& path);
/// A cover picture does not count.
bool holdsVideo(const AVStream& track);

std::unique_ptr<SoundSource> openSound(const QString& path);
ScannedVideo scan(const QString& path, const std::function<void()>& onPacket);
std::unique_ptr<FrameSource> openFrames(const QString& path, std::shared_ptr<const FrameIndex> index, int threads);
QByteArray encode(qsizetype frames, double framesPerSecond, const std::function<QImage(qsizetype frame)>& picture);

Picture pictureOf(Frame frame, int turnDegrees, bool mirrored);
/// Scales and converts colours, as the two frames' own fields ask.
void convert(const AVFrame& source, AVFrame& target);

} // namespace kinelens::ffmpeg
