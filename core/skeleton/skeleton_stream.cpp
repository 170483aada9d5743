#include "core/skeleton/skeleton_stream.h"

#include "core/skeleton/upright.h"

namespace kinelens {
namespace {

constexpr const char* coordinatesArray = "coordinates";

} // namespace

SkeletonStream::SkeletonStream(const QJsonObject& details, ArrayReader arrays)
    : layout_(layouts().get(details[u"layout"].toString())), arrays_(std::move(arrays)),
      pitch_(static_cast<float>(details[u"pitch"].toDouble())) {
    const Array times = arrays_(timesArray, {});
    times_.assign_range(times.values<std::int64_t>());
}

Skeletons SkeletonStream::read(TimeRange range) const {
    return readRows({.begin = std::ranges::lower_bound(times_, range.begin) - times_.begin(),
                     .end = std::ranges::lower_bound(times_, range.end) - times_.begin()});
}

Skeletons SkeletonStream::readRows(RowRange rows) const {
    const Array coordinates = arrays_(coordinatesArray, rows);
    const Shape& shape = coordinates.shape();
    if (shape.size() != 4 || shape[2] != layout_.jointCount() || shape[3] != 3)
        fail(u"Coordinates of %1 do not fit the layout %2."_s.arg(QString::fromStdString(toString(shape)),
                                                                  layout_.name));
    Skeletons skeletons{.layout = &layout_, .people = shape[1]};
    const auto values = coordinates.values();
    skeletons.points.reserve(values.size() / 3);
    for (std::size_t at = 0; at < values.size(); at += 3)
        skeletons.points.emplace_back(values[at], values[at + 1], values[at + 2]);
    rotate(skeletons.points, QQuaternion::fromAxisAndAngle(1, 0, 0, -pitch_));
    return skeletons;
}

std::vector<float> SkeletonStream::activity() const {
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
    return {.name = skeletonKindName, .open = [](const QJsonObject& details, ArrayReader arrays) {
                return std::make_shared<SkeletonStream>(details, std::move(arrays));
            }};
}

Recording skeletonRecording(const Skeletons& skeletons, Array times) {
    qsizetype mostPeople = 0;
    qsizetype emptyFrames = 0;
    qsizetype partialPoses = 0;
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame) {
        qsizetype shown = 0;
        for (qsizetype person = 0; person < skeletons.people; ++person)
            if (skeletons.shows(frame, person)) {
                ++shown;
                partialPoses += std::ranges::all_of(skeletons.pose(frame, person), isPresent) ? 0 : 1;
            }
        emptyFrames += shown == 0 ? 1 : 0;
        mostPeople = std::max(mostPeople, shown);
    }
    if (mostPeople == 0) fail(u"There is no body in any frame."_s);

    std::vector<float> values;
    values.reserve(3 * skeletons.points.size());
    for (const QVector3D point : skeletons.points)
        for (int axis = 0; axis < 3; ++axis)
            values.push_back(isPresent(point) ? point[axis] : missingValue);

    Recording recording{.kind = skeletonKindName,
                        .details = {{u"layout"_s, skeletons.layout->name},
                                    {u"frames"_s, skeletons.frames()},
                                    {u"people"_s, mostPeople},
                                    {u"joints"_s, skeletons.joints()},
                                    {u"pitch"_s, std::round(10.0 * cameraPitch(skeletons)) / 10}}};
    if (emptyFrames > 0) recording.notes << u"There is no body in %1."_s.arg(counted(emptyFrames, u"frame"_s));
    if (partialPoses > 0) recording.notes << u"Joints are missing from %1."_s.arg(counted(partialPoses, u"pose"_s));
    recording.arrays[timesArray] = std::move(times);
    recording.arrays[coordinatesArray] =
        Array({skeletons.frames(), skeletons.people, skeletons.joints(), 3}, std::move(values));
    return recording;
}

} // namespace kinelens
