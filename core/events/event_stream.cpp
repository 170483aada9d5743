#include "core/events/event_stream.h"

#include "core/events/event_pictures.h"

namespace kinelens {

EventStream::EventStream(QJsonObject details, ArrayReader arrays)
    : details_(std::move(details)), arrays_(std::move(arrays)),
      sensor_(details_.value(u"width").toInt(), details_.value(u"height").toInt()),
      orientation_{.flipX = details_.value(u"flip_x").toBool(),
                   .flipY = details_.value(u"flip_y").toBool(),
                   .turnDegrees = details_.value(u"turn").toInt(),
                   .firstPixel = details_.contains(u"first_pixel") ? 1 : 0},
      firstUs_(details_.value(u"first_us").toInteger()), startUs_(firstUs_ + details_.value(u"excerpt_us").toInteger()),
      durationUs_(details_.value(u"duration_us").toInteger()), frameUs_(details_.value(u"frame_us").toInteger()),
      isExcerpt_(details_.contains(u"excerpt_us")) {
    const Array rows = arrays_(stored::frameRows, {});
    frameRows_.assign_range(rows.values<std::int64_t>());
    if (sensor_.isEmpty() || std::max(sensor_.width(), sensor_.height()) > longestSensorSide || frameUs_ < 1 ||
        durationUs_ < 1 || frameRows_.size() < 2 || !std::ranges::is_sorted(frameRows_))
        fail(u"The stored events are damaged."_s);
    for (qint64 time = 0; time < durationUs_ && times_.size() < frameRows_.size(); time += frameUs_)
        times_.push_back(time);
}

RowRange EventStream::rowsOf(TimeRange range) const {
    const auto rowAt = [&](qint64 time, qint64 rounding) {
        const qint64 frame = (std::clamp<qint64>(time, 0, durationUs_) + startUs_ - firstUs_ + rounding) / frameUs_;
        return frameRows_[std::clamp<qint64>(frame, 0, std::ssize(frameRows_) - 1)];
    };
    return {.begin = rowAt(range.begin, 0), .end = rowAt(range.end, frameUs_ - 1)};
}

qint64 EventStream::countAtMost(TimeRange range) const {
    const RowRange rows = rowsOf(range);
    return rows.end - rows.begin;
}

std::vector<float> EventStream::activity(const JobContext& /*job*/) const {
    std::vector<float> rates;
    rates.reserve(times_.size());
    for (const qint64 time : times_) {
        const qint64 middle = std::min(time + frameUs_ / 2, durationUs_ - 1);
        rates.push_back(1e6F * static_cast<float>(countAtMost({.begin = middle, .end = middle + 1})) /
                        static_cast<float>(frameUs_));
    }
    return rates;
}

void EventStream::forEachBlock(TimeRange range, As as, const std::function<void(Events&)>& visit) const {
    constexpr qint64 rowsAtOnce = 1 << 18;
    const RowRange rows = rowsOf(range);
    const qint64 origin = as == As::Shown ? startUs_ : 0;
    // An event whose time stepped back counts as no earlier than those before it, so that ranges part the events.
    qint64 latest = std::numeric_limits<qint64>::min();
    const qint64 begin = startUs_ + std::clamp<qint64>(range.begin, 0, durationUs_);
    const qint64 end = startUs_ + std::clamp<qint64>(range.end, 0, durationUs_);
    const QSize bounds = sensor(As::Recorded);
    Events block;
    for (qint64 first = rows.begin; first < rows.end; first += rowsAtOnce) {
        const RowRange part{.begin = first, .end = std::min(rows.end, first + rowsAtOnce)};
        const std::array columns{arrays_(stored::t, part), arrays_(stored::x, part), arrays_(stored::y, part),
                                 arrays_(stored::p, part)};
        for (const Array& column : columns)
            if (column.shape() != Shape{part.end - part.begin}) fail(u"The stored events are cut off."_s);
        const auto t = columns[0].values<std::int64_t>();
        const auto x = columns[1].values<std::uint16_t>(), y = columns[2].values<std::uint16_t>();
        const auto p = columns[3].values<std::uint8_t>();
        block.resize(t.size());
        std::size_t kept = 0;
        for (std::size_t row = 0; row < t.size(); ++row) {
            latest = std::max<qint64>(latest, t[row]);
            block[kept] = {
                .t = (as == As::Shown ? latest : t[row]) - origin, .x = x[row], .y = y[row], .on = p[row] != 0};
            kept += latest >= begin && latest < end && x[row] < bounds.width() && y[row] < bounds.height() ? 1 : 0;
        }
        block.resize(kept);
        if (as == As::Shown) makeUpright(block);
        visit(block);
    }
}

Events EventStream::read(TimeRange range, As as) const {
    Events all;
    all.reserve(countAtMost(range));
    forEachBlock(range, as, [&](const Events& block) { all.append_range(block); });
    return all;
}

std::vector<Trigger> EventStream::triggers() const {
    std::vector<Trigger> all;
    if (details_[u"triggers"].toInteger() == 0) return all;
    const Array table = arrays_(stored::triggers, {});
    const auto values = table.values<std::int64_t>();
    for (std::size_t at = 0; at + 2 < values.size(); at += 3)
        if (!isExcerpt_ || (values[at] >= startUs_ && values[at] < startUs_ + durationUs_))
            all.push_back(
                {.t = values[at], .channel = static_cast<std::uint8_t>(values[at + 1]), .rising = values[at + 2] != 0});
    return all;
}

std::vector<std::int64_t> EventStream::marks() const {
    std::vector<std::int64_t> times;
    for (const Trigger& trigger : triggers())
        times.push_back(trigger.t - startUs_);
    return times;
}

QList<QImage> EventStream::glimpses(QSize room, std::span<const qsizetype> frames) const {
    const qint64 spanUs = std::clamp<qint64>(durationUs_ / std::ssize(frames), 1, 100'000);
    QList<QImage> pictures;
    for (const qsizetype frame : frames) {
        CountPicture counts({.sensor = sensor(), .room = 2 * room});
        forEachBlock({times_[frame], times_[frame] + spanUs}, As::Shown,
                     [&](const Events& block) { counts.add(block); });
        pictures << counts.paint({}, counts.fullCount()).scaled(room, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    }
    return pictures;
}

std::shared_ptr<Stream> EventStream::cut(Cut part) const {
    const qint64 beforeUs = startUs_ - firstUs_;
    return std::make_shared<EventStream>(
        excerptOf({.details = details_}, {beforeUs + part.beginUs, beforeUs + part.endUs}).details, arrays_);
}

std::vector<std::int64_t> EventStream::pictureTimes() const {
    if (details_[u"pictures"].toInteger() == 0) return {};
    const Array times = arrays_(stored::pictureTimes, {});
    return {std::from_range, times.values<std::int64_t>()};
}

QImage EventStream::picture(qsizetype index) const {
    const Array array = arrays_(stored::pictures, {.begin = index, .end = index + 1});
    const Shape& shape = array.shape();
    if (shape.size() != 4 || shape[0] != 1 || (shape[3] != 1 && shape[3] != 3))
        fail(u"The stored frames are damaged."_s);
    return QImage(array.values<std::uint8_t>().data(), static_cast<int>(shape[2]), static_cast<int>(shape[1]),
                  shape[2] * shape[3], shape[3] == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888)
        .copy();
}

StreamKind eventsKind() {
    return {
        .name = eventsKindName, .noun = u"events"_s, .activityName = u"events/s"_s, .open = [](StoredStream stored) {
            return std::make_shared<EventStream>(std::move(stored.details), std::move(stored.arrays));
        }};
}

StreamInfo excerptOf(StreamInfo whole, TimeRange span) {
    whole.source.path += u"/%1-%2"_s.arg(span.begin).arg(span.end);
    whole.durationUs = span.end - span.begin;
    whole.details[u"excerpt_us"] = span.begin;
    whole.details[u"duration_us"] = whole.durationUs;
    return whole;
}

} // namespace kinelens
