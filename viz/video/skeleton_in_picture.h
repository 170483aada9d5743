#pragma once

#include "core/skeleton/skeleton_stream.h"

#include <QTransform>

namespace kinelens {

inline bool liesInPicture(const SkeletonStream& skeleton) {
    return skeleton.details()[u"coordinates"] == 2 || skeleton.details().contains(u"projection");
}

/// From a point as recorded to where it is in a picture of the video that has this size.
inline std::function<QPointF(QVector3D)> placingIn(QSizeF picture, const RecordedSkeletons& recorded,
                                                   QSize videoPixels) {
    QSizeF own = recorded.imageSize.isEmpty() ? videoPixels : recorded.imageSize;
    // No body is two pixels across, so these are shares of the picture.
    if (const Bounds bounds = boundsOf(recorded.trusted().points);
        !recorded.projection && bounds.high.x() < 2 && bounds.high.y() < 2)
        own = {1, 1};
    return [scaling = QTransform::fromScale(picture.width() / own.width(), picture.height() / own.height()),
            projection = recorded.projection](QVector3D point) {
        return scaling.map(projection ? projection->of(point) : point.toPointF());
    };
}

} // namespace kinelens
