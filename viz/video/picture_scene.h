#pragma once

#include "viz/scene.h"

#include <QImage>

namespace kinelens {

struct PictureContent final : SceneContent {
    QImage picture; ///< Format_RGBX8888, in square pixels.
    QImage key;     ///< Shown in a corner, if there is one.
    qint64 timeUs = 0;
    bool canBeHidden = true; ///< It is the stream's whole picture, so a mask's areas lie on it.
};

/// One picture, to zoom and pan over. An explanation that `explains` accepts lies over it as a heat map.
std::unique_ptr<Scene> makePictureScene(std::function<bool(const Explanation&)> explains);

/// The frame at a time, as the range that holds it alone.
TimeRange frameRangeAt(const Stream& stream, qint64 timeUs);

/// The size at which to draw a picture of this shape, for a request's detail. Only lines gain by more than its own.
QSize sizeToDraw(QSize shape, int detail, bool withLines);

} // namespace kinelens
