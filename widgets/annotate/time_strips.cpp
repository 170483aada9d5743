#include "widgets/annotate/time_strips.h"

#include "actions/annotations/describe.h"
#include "core/streams/waveform.h"
#include "viz/colours.h"
#include "widgets/common/theme.h"

#include <QPainter>

namespace kinelens {
namespace {

/// `indexAt` gives the value's index at a time on the stream's clock.
std::vector<float> columnsOf(std::span<const float> values, const TimeAxis& axis, const StreamInfo& info,
                             const std::function<qsizetype(qint64)>& indexAt) {
    std::vector<float> columns(std::max(1, qCeil(axis.width)));
    for (int x = 0; x < axis.width && !values.empty(); ++x) {
        const qint64 fromUs = info.toStreamTime(axis.timeAt(axis.left + x)),
                     toUs = info.toStreamTime(axis.timeAt(axis.left + x + 1));
        if (toUs < 0 || fromUs >= info.durationUs) continue;
        const qsizetype last = std::ssize(values) - 1, first = std::clamp<qsizetype>(indexAt(fromUs), 0, last);
        columns[x] =
            std::ranges::max(values.subspan(first, std::clamp<qsizetype>(indexAt(toUs), first + 1, last + 1) - first));
    }
    return columns;
}

QString captionOf(const Interval& interval, const Catalog& catalog) {
    QString caption = interval.label.isEmpty() ? interval.text : catalog.className(interval.label);
    if (caption.isEmpty()) caption = u"no class"_s;
    if (interval.fields.contains(flagField)) caption.prepend(u"! ");
    if (interval.isProposal && interval.score) caption += u' ' + QString::number(*interval.score, 'f', 2);
    return interval.note.isEmpty() ? caption : caption + u" *"_s;
}

} // namespace

void paintRuler(QPainter& painter, const TimeAxis& axis, Band band, std::span<const std::int64_t> frameTimes,
                const QPalette& palette) {
    const double leastUs = axis.spanUs * 90 / axis.width;
    qint64 stepUs = 1000;
    for (const qint64 ms : {1,    2,    5,      10,     20,     50,      100,     200,     500,       1000,
                            2000, 5000, 10'000, 30'000, 60'000, 120'000, 300'000, 600'000, 1'800'000, 3'600'000})
        if (static_cast<double>(stepUs) < leastUs) stepUs = 1000 * ms;
    stepUs *= std::max<qint64>(1, qCeil(leastUs / static_cast<double>(stepUs)));
    const QColor ink = palette.color(QPalette::PlaceholderText);
    painter.setPen(ink);
    for (qint64 time = axis.timeAt(axis.left) / stepUs * stepUs; axis.xOf(time) < axis.right(); time += stepUs) {
        painter.fillRect(QRectF(axis.xOf(time), band.top + 2, 1, band.height - 2), ink);
        painter.drawText(QRectF(axis.xOf(time) + 4, band.top, 90, band.height - 3), Qt::AlignVCenter,
                         clockText(time, stepUs < 1'000'000 ? 3 : 0));
    }
    const qsizetype first = frameAt(frameTimes, axis.timeAt(axis.left)),
                    last = frameAt(frameTimes, axis.timeAt(axis.right()));
    for (qsizetype frame = first; frame <= last && !frameTimes.empty() && 5 * (last - first) < qRound(axis.width);
         ++frame)
        painter.fillRect(QRectF(axis.xOf(frameTimes[frame]), band.top + band.height - 3, 1, 3), ink);
}

float paintActivity(QPainter& painter, const TimeAxis& axis, Band band, const OpenStream& stream,
                    const QPalette& palette) {
    const std::vector<float> columns = columnsOf(stream.activity, axis, stream.info, [&](qint64 timeUs) {
        return frameAt(stream.stream->frameTimes(), timeUs);
    });
    const float most = std::max(std::ranges::max(columns), std::numeric_limits<float>::min());
    const QColor grey = mixed(palette.color(QPalette::Base), palette.color(QPalette::Text), 0.3);
    for (int x = 0; const float value : columns) {
        const double height = (band.height - 2) * value / most;
        painter.fillRect(QRectF(axis.left + x++, band.top + band.height - height, 1, height), grey);
    }
    return most;
}

void paintMarks(QPainter& painter, const TimeAxis& axis, Band band, const OpenStream& stream) {
    const auto xOf = [&](std::int64_t time) { return axis.xOf(stream.info.toClipTime(time)); };
    for (int x = qFloor(axis.left); x < axis.right() && !stream.marks.empty(); ++x)
        if (const auto next = std::ranges::lower_bound(stream.marks, static_cast<double>(x), {}, xOf);
            next != stream.marks.end() && xOf(*next) < x + 1)
            painter.fillRect(QRectF(x, band.top, 1, band.height / 2), seriesColour(2, themeIsDark()));
}

void paintDoubts(QPainter& painter, const TimeAxis& axis, Band band, const OpenStream& stream) {
    for (const auto [begin, end] : stream.doubts) {
        const double left = axis.xOf(stream.info.toClipTime(begin)), right = axis.xOf(stream.info.toClipTime(end));
        if (right >= axis.left && left <= axis.right())
            painter.fillRect(QRectF(left, band.top, std::max(2.0, right - left), band.height), QColor(0xE69F00));
    }
}

void paintWaveform(QPainter& painter, const TimeAxis& axis, Band band, const OpenStream& stream) {
    const std::vector<float> columns =
        columnsOf(stream.waveform, axis, stream.info, [](qint64 timeUs) { return timeUs / waveformStepUs; });
    const float most = std::max(std::ranges::max(columns), 0.02F);
    const QColor colour = rightColour();
    for (int x = 0; const float value : columns) {
        const double height = std::max(1.0, (band.height - 2) * value / most);
        painter.fillRect(QRectF(axis.left + x++, band.top + (band.height - height) / 2, 1, height), colour);
    }
}

QRectF placeOf(const Interval& interval, const TimeAxis& axis, Band band) {
    // Deep in a zoom, its ends would lie too far away to be drawn.
    const auto xOf = [&](qint64 timeUs) { return std::clamp(axis.xOf(timeUs), axis.left - 200, axis.right() + 200); };
    const double left = xOf(interval.beginUs) - (interval.isPoint() ? 1 : 0);
    return {left, band.top + 1, interval.isPoint() ? 3 : std::max(1.0, xOf(interval.endUs) - left), band.height - 2};
}

void paintIntervals(QPainter& painter, const TimeAxis& axis, Band band, const TierLayout& layout,
                    const TierLayout::Row& row, const Catalog& catalog, const QPalette& palette) {
    const qint64 fromUs = axis.timeAt(axis.left - 100), toUs = axis.timeAt(axis.right());
    std::vector<double> paintedTo(row.lines, -1e9);
    painter.setPen(palette.color(QPalette::Text));
    for (auto next = row.placed.begin(); next != row.placed.end();) {
        const auto [index, line] = *next++;
        const Interval& interval = layout.intervals.at(index);
        if (interval.beginUs > toUs) break;
        if (interval.endUs < fromUs) continue;
        QRectF place = placeOf(interval, axis, {band.top + line * band.height, band.height});
        if (place.right() < paintedTo[line] + 1) continue; // many share one pixel
        paintedTo[line] = place.right();
        const QColor colour = classColour(catalog, interval.label);
        painter.fillRect(place, place.width() < 4
                                    ? colour
                                    : mixed(palette.color(QPalette::Base), colour, interval.isProposal ? 0.15 : 0.42));
        if (place.width() >= 4) painter.fillRect(QRectF(place.topLeft(), QSizeF(2, place.height())), colour);
        if (interval.isPoint())
            place.setRight(std::min(place.left() + 100, next == row.placed.end()
                                                            ? 1e9
                                                            : axis.xOf(layout.intervals.at(next->index).beginUs)));
        place.setLeft(std::max(place.left(), axis.left) + 5);
        if (place.width() > 18)
            painter.drawText(
                place, Qt::AlignVCenter | Qt::TextSingleLine,
                painter.fontMetrics().elidedText(captionOf(interval, catalog), Qt::ElideRight, qFloor(place.width())));
    }
}

QColor classColour(const Catalog& catalog, const QString& classId) {
    // Okabe and Ito's, then some of Paul Tol's. Both sets are safe for the colour-blind.
    constexpr std::array<QRgb, 12> usual{0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00,
                                         0xD8C800, 0x7A5FC7, 0x44AA99, 0x999933, 0xAA4499, 0xCC6677};
    const ActionClass& entry = catalog.classOf(classId);
    if (entry.id.isEmpty()) return Qt::gray;
    return entry.colour.isEmpty() ? QColor(usual.at((&entry - catalog.classes().constData()) % usual.size()))
                                  : QColor::fromString(entry.colour);
}

} // namespace kinelens
