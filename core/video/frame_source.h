#pragma once

#include <QImage>

#include <functional>

namespace kinelens {

/// A decoded frame. It gives itself upright and at any size, as Format_RGB32 or Format_Grayscale8, on any thread.
using Picture = std::function<QImage(QSize size, QImage::Format format)>;

/// Reads a video's frames in any order, though it is quickest forwards. It belongs to one thread.
class FrameSource {
public:
    /// Hears of the frames that had to be decoded on the way. It may throw, to give up.
    using Passing = std::function<void(qsizetype frame, const Picture& picture)>;

    virtual ~FrameSource() = default;
    virtual Picture at(qsizetype frame, const Passing& passing) = 0;
    Picture at(qsizetype frame) { return at(frame, nullptr); }
};

} // namespace kinelens
