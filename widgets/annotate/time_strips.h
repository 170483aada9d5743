#pragma once

// What is drawn along a clip's time. Each takes as long as it has pixels and things in view.

#include "widgets/annotate/tier_layout.h"
#include "widgets/annotate/time_axis.h"
#include "widgets/state/current_clip.h"

class QPainter;

namespace kinelens {

/// A strip's place, over the axis's width.
struct Band {
    double top = 0;
    double height = 0;
};

/// With a tick for each frame, once there is room.
void paintRuler(QPainter& painter, const TimeAxis& axis, Band band, std::span<const std::int64_t> frameTimes,
                const QPalette& palette);
/// The highest under each column, so that a burst in a long recording shows. Returns the highest of all.
float paintActivity(QPainter& painter, const TimeAxis& axis, Band band, const OpenStream& stream,
                    const QPalette& palette);
void paintMarks(QPainter& painter, const TimeAxis& axis, Band band, const OpenStream& stream);
void paintDoubts(QPainter& painter, const TimeAxis& axis, Band band, const OpenStream& stream);
void paintWaveform(QPainter& painter, const TimeAxis& axis, Band band, const OpenStream& stream);

QRectF placeOf(const Interval& interval, const TimeAxis& axis, Band band);
/// `band` is the row's first line.
void paintIntervals(QPainter& painter, const TimeAxis& axis, Band band, const TierLayout& layout,
                    const TierLayout::Row& row, const Catalog& catalog, const QPalette& palette);
/// A class's own colour, or one by its place in the list.
QColor classColour(const Catalog& catalog, const QString& classId);

} // namespace kinelens
