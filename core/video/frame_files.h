#pragma once

#include "core/streams/stream.h"
#include "core/video/frame_source.h"

#include <QStringList>

namespace kinelens {

/// A recording that has a file for each frame, which stay where they are.
struct FrameFiles {
    QString folder;
    QStringList names;

    QString path(qsizetype index) const { return folder + u'/' + names.at(index); }

    /// `filesInFrame` names in a row make one frame. A rate of 0 says that nobody gave one.
    Recording toRecording(const QString& kind, QSize size, double framesPerSecond, int filesInFrame = 1) const;
    static FrameFiles of(const StoredStream& stored);
};

/// An image file, turned as its EXIF data asks. An empty size is its own. Errors name the file.
QImage readImage(const QString& path, QImage::Format format, QSize size = {});
/// In the format that its suffix names.
void writeImage(const QString& path, const QImage& image);

/// Each file is a picture.
std::unique_ptr<FrameSource> openImages(FrameFiles files);

} // namespace kinelens
