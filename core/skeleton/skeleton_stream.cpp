#include "core/skeleton/skeleton_stream.h"

namespace kinelens {

SkeletonStream::SkeletonStream(QJsonObject details, ArrayReader arrays)
    : details_(std::move(details)), arrays_(std::move(arrays)) {
    const Array times = arrays_(timesArray, {});
    times_.assign_range(times.values<std::int64_t>());
}

Skeletons SkeletonStream::read(TimeRange range) const {
    return readRows({.begin = std::ranges::lower_bound(times_, range.begin) - times_.begin(),
                     .end = std::ranges::lower_bound(times_, range.end) - times_.begin()});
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

StreamKind skeletonKind() {
    return {.name = skeletonKindName,
            .noun = u"a skeleton"_s,
            .activityName = u"movement"_s,
            .open = [](StoredStream stored) {
                return std::make_shared<SkeletonStream>(std::move(stored.details), std::move(stored.arrays));
            }};
}

} // namespace kinelens
