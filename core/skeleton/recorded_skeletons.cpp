#include "core/skeleton/recorded_skeletons.h"

namespace kinelens {
namespace {

constexpr const char* coordinatesArray = "coordinates";
constexpr const char* confidenceArray = "confidence";

void describePeople(const Skeletons& skeletons, Recording& recording) {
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
    recording.details[u"people"] = mostPeople;
    if (emptyFrames > 0) recording.notes << u"There is no body in %1."_s.arg(counted(emptyFrames, u"frame"_s));
    if (partialPoses > 0) recording.notes << u"Joints are missing from %1."_s.arg(counted(partialPoses, u"pose"_s));
}

} // namespace

Skeletons RecordedSkeletons::trusted() const {
    Skeletons kept = skeletons;
    for (std::size_t at = 0; at < confidence.size(); ++at)
        if (confidence[at] <= leastConfidence) kept.points[at] = missingPoint;
    return kept;
}

Recording RecordedSkeletons::toRecording() const {
    Recording recording{.kind = skeletonKindName, .details = skeletons.layout->reference()};
    describePeople(trusted(), recording);
    QJsonObject& details = recording.details;
    details[u"frames"] = skeletons.frames();
    details[u"joints"] = skeletons.joints();
    details[u"coordinates"] = skeletons.coordinates;
    details[u"up"] = placement.up;
    details[u"scale"] = placement.scale;
    details[u"pitch"] = placement.pitch;
    if (!imageSize.isEmpty()) {
        details[u"width"] = imageSize.width();
        details[u"height"] = imageSize.height();
    }
    if (projection) details[u"projection"] = projection->toJson();
    if (inPixels) details[u"in_pixels"] = true;
    if (skeletons.mainPerson >= 0) details[u"main_person"] = skeletons.mainPerson + 1;
    if (!skeletons.invented.empty())
        details[u"invented"] = QJsonArray::fromStringList(skeletons.layout->namesOf(skeletons.invented));

    Array coordinates =
        Array::filled({skeletons.frames(), skeletons.people, skeletons.joints(), skeletons.coordinates});
    auto value = coordinates.values().begin();
    for (const QVector3D point : skeletons.points)
        for (int axis = 0; axis < skeletons.coordinates; ++axis)
            *value++ = isPresent(point) ? point[axis] : missingValue;
    recording.arrays[coordinatesArray] = std::move(coordinates);
    recording.arrays[timesArray] = times;
    if (!confidence.empty()) {
        details[u"least_confidence"] = std::round(1e6 * leastConfidence) / 1e6;
        recording.arrays[confidenceArray] =
            Array({skeletons.frames(), skeletons.people, skeletons.joints()}, confidence);
    }
    return recording;
}

RecordedSkeletons RecordedSkeletons::read(const QJsonObject& details, const ArrayReader& arrays, RowRange rows) {
    const Layout& layout = layoutOf(details);
    const Array coordinates = arrays(coordinatesArray, rows);
    const Shape& shape = coordinates.shape();
    if (shape.size() != 4 || shape[2] != layout.jointCount() || shape[3] < 2 || shape[3] > 3)
        fail(
            u"Coordinates of %1 do not fit the layout %2."_s.arg(QString::fromStdString(toString(shape)), layout.name));
    RecordedSkeletons recorded{
        .skeletons = {.layout = &layout, .people = shape[1], .coordinates = static_cast<int>(shape[3])},
        .times = arrays(timesArray, rows),
        .placement = {.up = details[u"up"].toString(u"y"_s),
                      .scale = details[u"scale"].toDouble(1),
                      .pitch = details[u"pitch"].toDouble()},
        .imageSize = {details[u"width"].toInt(), details[u"height"].toInt()}};
    if (details.contains(u"projection")) recorded.projection = Projection::fromJson(details[u"projection"].toArray());
    recorded.inPixels = details[u"in_pixels"].toBool();
    if (const qsizetype main = details[u"main_person"].toInt(); main <= shape[1])
        recorded.skeletons.mainPerson = main - 1;
    for (const QJsonValue name : details[u"invented"].toArray())
        recorded.skeletons.invented.push_back(static_cast<int>(layout.joints.indexOf(name.toString())));
    const auto values = coordinates.values();
    std::vector<QVector3D>& points = recorded.skeletons.points;
    points.reserve(values.size() / shape[3]);
    for (std::size_t at = 0; at < values.size(); at += shape[3])
        points.emplace_back(values[at], values[at + 1], shape[3] == 3 ? values[at + 2] : 0);
    if (details.contains(u"least_confidence")) {
        const Array confidence = arrays(confidenceArray, rows);
        if (confidence.values().size() != points.size()) fail(u"The confidences do not fit the coordinates."_s);
        recorded.confidence.assign_range(confidence.values());
        recorded.leastConfidence = static_cast<float>(details[u"least_confidence"].toDouble());
    }
    return recorded;
}

} // namespace kinelens
