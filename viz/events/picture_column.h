#pragma once

#include "core/events/event_pictures.h"
#include "viz/events/event_content.h"

namespace kinelens {

/// The pictures beside the cloud, laid out and titled as one image.
struct PictureColumn {
    const EventContent& content;
    const Explanation& explanation;
    PolarityColours colours;
    QColor text;

    /// How much of a view's width they take.
    int widthWithin(QSize view) const;
    QImage paint(qint64 timeUs, QSize size, double pixelRatio) const;
};

} // namespace kinelens
