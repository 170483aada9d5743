#pragma once

#include "core/catalog.h"
#include "core/streams/stream.h"

#include <QRectF>

namespace kinelens {

/// Something that a model is not shown: a span of time, perhaps only in some joints or in a part of the picture.
struct Hidden {
    TimeRange span;
    QString bodyPart; ///< A joint, or a group such as "left hand". After "=" it is the one joint of that name.
    QRectF area;      ///< In shares of the picture.

    bool coversTime(qint64 timeUs) const { return span.begin <= timeUs && timeUs < span.end; }
    bool coversJoint(const QString& jointName) const;
    /// What it takes of a picture, which is nothing if it is of joints.
    QRectF inPicture() const;

    bool operator==(const Hidden&) const = default;
};

struct Mask {
    QList<Hidden> items;

    /// From text such as "left hand, 1-2.5s, area 0 0 0.5 1 at 0-1s". Throws UsageError.
    static Mask parse(const QString& text);
    /// The groups of joints that it knows by name.
    static QStringList bodyParts();

    bool isEmpty() const { return items.isEmpty(); }
    /// From the clip's clock.
    Mask onClockOf(const StreamInfo& stream) const;
    /// `place` is in shares of the picture.
    bool covers(qint64 timeUs, QPointF place) const;

    bool operator==(const Mask&) const = default;
};

} // namespace kinelens
