#include "importers/skeleton/skeleton_arrays.h"

#include "importers/skeleton/choose_layout.h"
#include "importers/skeleton/detections.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

bool isCoordinates(std::int64_t extent) {
    return extent >= 2 && extent <= 4;
}

bool holdsPixels(std::span<const float> values) {
    constexpr float furthestMetres = 20;
    return std::ranges::any_of(values, [](float value) { return std::abs(value) > furthestMetres; });
}

/// A last axis that holds whole poses, as [M, V, C]. CTR-GCN keeps two NTU bodies in 150 values.
std::optional<Shape> posesIn(std::int64_t extent) {
    for (const auto& [people, coordinates] : {std::pair(1, 3), {1, 2}, {2, 3}, {1, 4}})
        for (const Layout& known : layouts())
            if (extent == std::int64_t{people} * known.jointCount() * coordinates)
                return Shape{people, known.jointCount(), coordinates};
    return {};
}

/// Three people in 2D and two in 3D both come as [3, T, V, 2]. The first are in pixels.
bool coordinatesComeFirst(const NdArray& clip) {
    const Shape& shape = clip.shape();
    if (!isCoordinates(shape[0])) return false;
    return !isCoordinates(shape[3]) || (shape[0] == 3 && shape[3] == 2 && !holdsPixels(clip.floats()));
}

QString judgeAxes(const NdArray& array) {
    constexpr std::int64_t mostPeopleJudged = 16;
    const Shape& shape = array.shape();
    if (array.rank() == 5) return coordinatesComeFirst(array.at(0)) ? u"NCTVM"_s : u"NMTVC"_s;
    if (array.rank() == 4 && coordinatesComeFirst(array)) return u"CTVM"_s;
    if (array.rank() == 4 && shape[0] <= mostPeopleJudged) return u"MTVC"_s;
    if (array.rank() == 4 && isCoordinates(shape[3])) return shape[1] <= mostPeopleJudged ? u"TMVC"_s : u"NTVC"_s;
    if (array.rank() == 4) return u"NCTV"_s;
    if (array.rank() != 3) return {};
    if (isCoordinates(shape[2])) return u"TVC"_s;
    return isCoordinates(shape[0]) ? u"CTV"_s : u"VCT"_s;
}

bool thirdIsConfidence(const std::vector<float>& values) {
    constexpr float highestScore = 1.5F; // heat maps peak a little above 1
    for (std::size_t at = 2; at < values.size(); at += 3)
        if (values[at] < 0 || values[at] > highestScore) return false;
    return holdsPixels(values);
}

/// Detectors list each frame's people by score, so in 2D a place does not stay with one person.
Capture followed(const Capture& listed) {
    const Skeletons& skeletons = listed.skeletons;
    std::vector<Detection> detections;
    for (qsizetype index = 0; index < skeletons.frames() * skeletons.people; ++index) {
        const qsizetype frame = index / skeletons.people;
        Detection& detection = detections.emplace_back(Detection{.frame = static_cast<double>(frame)});
        std::ranges::transform(skeletons.pose(frame, index % skeletons.people), std::back_inserter(detection.points),
                               seenOrMissing);
        if (!listed.confidence.empty())
            detection.confidence.assign_range(
                std::span(listed.confidence).subspan(index * skeletons.joints(), skeletons.joints()));
    }
    return followPeople(std::move(detections), *skeletons.layout, 2);
}

} // namespace

void checkAxes(const QString& axes) {
    static const QRegularExpression valid(uR"(\A(?=.*T)(?=.*V)(?=.*C)(?!.*(.).*\1)[NMTVC]+\z)"_s);
    if (!valid.match(axes.toUpper()).hasMatch())
        refuse(
            u"The axes are the letters T (frames), V (joints) and C (coordinates), with M (people) and N (clips) if it has them, in the array's order. %1 is not."_s
                .arg(inQuotes(axes)));
}

NdArray inStandardOrder(NdArray array, const QString& axes) {
    const QString shape = array.describeShape();
    if (std::ranges::contains(array.shape(), 0)) fail(u"Its array of %1 is empty."_s.arg(shape));
    QString order = axes.isEmpty() ? judgeAxes(array) : axes.toUpper();
    const bool flat = array.rank() == 2 || (order == u"VCT" && !isCoordinates(array.shape()[1]));
    if (const std::optional<Shape> poses = axes.isEmpty() && flat ? posesIn(array.shape().back()) : std::nullopt) {
        array = array.unflattened(*poses);
        order = u"NTMVC"_s.right(array.rank());
    }
    if (order.size() != array.rank() || order.isEmpty() || !isCoordinates(array.shape()[order.indexOf(u'C')]))
        fail(axes.isEmpty()
                 ? u"Its array of %1 is not shaped like skeletons, such as frames x joints x 3."_s.arg(shape)
                 : u"Its array of %1 does not have the axes %2, with 2 to 4 coordinates."_s.arg(shape, axes));
    std::vector<qsizetype> positions;
    for (const QChar axis : u"NMTVC"_s)
        positions.push_back(order.indexOf(axis));
    return array.permuted(positions);
}

Capture captureOfArray(const NdArray& poses, const std::optional<NdArray>& confidence) {
    const Shape& shape = poses.shape();
    if (poses.rank() != 4 || !isCoordinates(shape[3]))
        fail(u"Its array of %1 is not people x frames x joints x coordinates."_s.arg(poses.describeShape()));
    if (confidence && confidence->shape() != Shape(shape.begin(), shape.end() - 1))
        fail(u"Its scores of %1 do not fit its keypoints of %2."_s.arg(confidence->describeShape(),
                                                                       poses.describeShape()));
    Capture capture;
    capture.allocate(numberedLayout(shape[2]), shape[1], shape[0]);
    const std::vector<float> values = poses.permuted({1, 0, 2, 3}).floats();
    const std::int64_t width = shape[3];
    const bool lastIsConfidence = width == 4 || (width == 3 && thirdIsConfidence(values));
    const int coordinates = capture.skeletons.coordinates = static_cast<int>(lastIsConfidence ? width - 1 : width);
    for (std::size_t at = 0; at < values.size(); at += width) {
        capture.skeletons.points[at / width] = {values[at], values[at + 1], coordinates == 3 ? values[at + 2] : 0};
        if (lastIsConfidence) capture.confidence.push_back(values[at + coordinates]);
    }
    if (confidence) capture.confidence = confidence->permuted({1, 0, 2}).floats();
    if (coordinates == 2 && shape[0] > 1) capture = followed(capture);
    capture.jointsAreNamed = false;
    capture.zerosAreMissing = true;
    return capture;
}

} // namespace kinelens
