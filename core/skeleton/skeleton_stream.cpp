#include "core/skeleton/skeleton_stream.h"

#include "core/skeleton/track_report.h"

#include <QPainter>

namespace kinelens {

SkeletonStream::SkeletonStream(StoredStream stored)
    : details_(std::move(stored.details)), arrays_(stored.arrays), times_(stored.frameTimes()),
      corrections_(Correction::allOf(stored.corrections)) {}

RowRange SkeletonStream::framesWithin(TimeRange range) const {
    return {.begin = std::ranges::lower_bound(times_, range.begin) - times_.begin(),
            .end = std::ranges::lower_bound(times_, range.end) - times_.begin()};
}

Skeletons SkeletonStream::read(TimeRange range) const {
    return readRows(framesWithin(range));
}

RecordedSkeletons SkeletonStream::asRecorded(RowRange rows) const {
    RecordedSkeletons recorded = RecordedSkeletons::read(details_, arrays_, rows);
    for (const Correction& correction : corrections_)
        correction.applyTo(recorded, rows.begin);
    return recorded;
}

std::vector<TimeRange> SkeletonStream::doubts(const JobContext& job) const {
    std::vector<TimeRange> spans;
    for (const RowRange frames : TrackReport::of(*this, job).doubtful)
        spans.push_back(
            {times_[frames.begin], frames.end < std::ssize(times_) ? times_[frames.end] : times_.back() + 1});
    return spans;
}

Skeletons SkeletonStream::readRows(RowRange rows) const {
    const RecordedSkeletons recorded = asRecorded(rows);
    Skeletons skeletons = recorded.trusted();
    recorded.placement.apply(skeletons.points);
    return skeletons;
}

std::vector<float> SkeletonStream::activity(const JobContext& /*job*/) const {
    constexpr qint64 framesAtOnce = 4096;
    std::vector<float> movement(times_.size());
    for (qint64 first = 0; first < std::ssize(times_); first += framesAtOnce) {
        const Skeletons part = readRows({.begin = first, .end = first + framesAtOnce + 1});
        const qsizetype perFrame = part.people * part.joints();
        for (qsizetype at = perFrame; at < std::ssize(part.points); ++at)
            if (const QVector3D step = part.points[at] - part.points[at - perFrame]; isPresent(step))
                movement[first + at / perFrame] += step.length() / static_cast<float>(perFrame);
    }
    return movement;
}

QList<QImage> SkeletonStream::glimpses(QSize room, std::span<const qsizetype> frames) const {
    std::vector<Skeletons> poses;
    std::vector<QVector3D> points;
    for (const qsizetype frame : frames)
        points.append_range(poses.emplace_back(readRows({frame, frame + 1})).points);
    const Bounds bounds = boundsOf(points);
    const float scale = 0.85F / std::fmax(std::fmax(bounds.size().x() / static_cast<float>(room.width()),
                                                    bounds.size().y() / static_cast<float>(room.height())),
                                          1e-9F);
    // The camera looks along z, so x grows to the left.
    const auto place = [&](QVector3D point) {
        return QPointF(room.width(), room.height()) / 2 - scale * (point - bounds.centre()).toPointF();
    };
    QList<QImage> pictures;
    for (const Skeletons& pose : poses) {
        QImage& picture = pictures.emplaceBack(room, QImage::Format_RGB32);
        picture.fill(Qt::white);
        QPainter painter(&picture);
        drawSkeletons(painter, pose, place, Qt::darkGray, std::clamp(room.height() / 200.0, 1.0, 3.0));
    }
    return pictures;
}

std::shared_ptr<Stream> SkeletonStream::cut(Cut part) const {
    const RowRange frames = framesIn(times_, part);
    RecordedSkeletons recorded = asRecorded(frames);
    recorded.times = Array({frames.end - frames.begin}, timesOf(times_, frames));
    Skeletons& skeletons = recorded.skeletons;
    for (qsizetype person = 0; part.person > 0 && part.person <= skeletons.people && person < skeletons.people;
         ++person)
        for (qsizetype frame = 0; person != part.person - 1 && frame < skeletons.frames(); ++frame)
            std::ranges::fill(skeletons.pose(frame, person), missingPoint);
    return openStream(recorded.toRecording());
}

StreamKind skeletonKind() {
    return {.name = skeletonKindName,
            .noun = u"a skeleton"_s,
            .activityName = u"movement"_s,
            .open = [](StoredStream stored) { return std::make_shared<SkeletonStream>(std::move(stored)); },
            .activityLooksBack = true};
}

} // namespace kinelens
