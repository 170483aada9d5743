#pragma once

#include "core/catalog.h"
#include "core/events/events.h"
#include "core/events/stored_events.h"
#include "core/streams/stream.h"

namespace kinelens {

/// An event recording. Its frames are equal slices of time, and its clock starts at 0.
class EventStream final : public Stream {
public:
    /// Upright and on the stream's clock, or just as the file had them.
    enum class As : bool { Shown, Recorded };

    EventStream(QJsonObject details, ArrayReader arrays);

    const std::vector<std::int64_t>& frameTimes() const override { return times_; }
    /// Events a second.
    std::vector<float> activity(const JobContext& job) const override;
    std::vector<std::int64_t> marks() const override;
    QList<QImage> glimpses(QSize room, std::span<const qsizetype> frames) const override;
    std::shared_ptr<Stream> cut(Cut part) const override;

    QSize sensor(As as = As::Shown) const {
        return as == As::Shown ? orientation_.upright(sensor_) : orientation_.stored(sensor_);
    }
    bool sensorIsInferred() const { return details_[u"size_inferred"].toBool(); }
    void makeUpright(Events& recorded) const { orientation_.apply(recorded, sensor_); }
    QImage upright(const QImage& recorded) const { return orientation_.apply(recorded); }
    /// The recorded time at which the stream's clock is 0.
    qint64 startUs() const { return startUs_; }
    qint64 durationUs() const { return durationUs_; }
    qint64 frameUs() const { return frameUs_; }
    /// It counts whole frames, so there may be fewer.
    qint64 countAtMost(TimeRange range = {}) const;

    /// Hands the events over a few megabytes at a time. `visit` may change them.
    void forEachBlock(TimeRange range, As as, const std::function<void(Events&)>& visit) const;
    Events read(TimeRange range = {}, As as = As::Shown) const;

    /// These keep their recorded times and pixels.
    std::vector<Trigger> triggers() const;
    std::vector<std::int64_t> pictureTimes() const;
    QImage picture(qsizetype index) const;

private:
    RowRange rowsOf(TimeRange range) const;

    QJsonObject details_;
    ArrayReader arrays_;
    QSize sensor_;
    Orientation orientation_;
    qint64 firstUs_;
    qint64 startUs_;
    qint64 durationUs_;
    qint64 frameUs_;
    bool isExcerpt_;
    std::vector<std::int64_t> frameRows_; ///< Of the whole recording.
    std::vector<std::int64_t> times_;
};

StreamKind eventsKind();

/// A span of a stored recording as a stream of its own, on the same arrays.
StreamInfo excerptOf(StreamInfo whole, TimeRange span);

} // namespace kinelens
