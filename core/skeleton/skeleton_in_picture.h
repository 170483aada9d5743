#pragma once

#include "core/catalog.h"
#include "core/skeleton/skeleton_stream.h"

#include <QTransform>

namespace kinelens {

inline bool liesInPicture(const QJsonObject& skeletonDetails) {
    return skeletonDetails[u"coordinates"] == 2 || skeletonDetails.contains(u"projection") ||
           skeletonDetails.contains(u"in_pixels");
}

/// The skeleton that lies in a video's picture: one that was imported with the clip's first video, or else one that was
/// found in it. Null if there is none.
inline const StreamInfo* skeletonIn(const StreamInfo& video, const QList<StreamInfo>& streams) {
    const bool isFirst = std::ranges::find(streams, video.kind, &StreamInfo::kind)->role == video.role;
    for (const QString& source : isFirst ? QStringList{QString(), video.role} : QStringList{video.role})
        for (const StreamInfo& stream : streams)
            if (stream.kind == skeletonKindName && liesInPicture(stream.details) && stream.madeFrom() == source)
                return &stream;
    return nullptr;
}

/// The size of the picture, in the units that the points were recorded in.
inline QSizeF pictureUnitsOf(const RecordedSkeletons& recorded, QSize videoPixels) {
    // No body is two pixels across, so these are shares of the picture.
    if (const Bounds bounds = boundsOf(recorded.trusted().points);
        !recorded.projection && !recorded.inPixels && bounds.high.x() < 2 && bounds.high.y() < 2)
        return {1, 1};
    return recorded.imageSize.isEmpty() ? videoPixels : recorded.imageSize;
}

/// From a point as recorded to where it is in a picture of the video that has this size.
inline std::function<QPointF(QVector3D)> placingIn(QSizeF picture, const RecordedSkeletons& recorded,
                                                   QSize videoPixels) {
    const QSizeF own = pictureUnitsOf(recorded, videoPixels);
    return [scaling = QTransform::fromScale(picture.width() / own.width(), picture.height() / own.height()),
            projection = recorded.projection](QVector3D point) {
        return scaling.map(projection ? projection->of(point) : point.toPointF());
    };
}

} // namespace kinelens
