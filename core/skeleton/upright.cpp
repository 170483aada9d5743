#include "core/skeleton/upright.h"

#include <QtMath>

namespace kinelens {
namespace {

constexpr float steepestCameraDegrees = 35;

/// From between the ankles to the neck, if the legs and trunk are nearly in line.
std::optional<QVector3D> standingAxis(Pose pose, const std::optional<Landmarks>& at) {
    if (!at || !at->knees || !at->ankles) return {};
    const QVector3D ankles = midway(pose, *at->ankles), knees = midway(pose, *at->knees);
    const QVector3D hips = midway(pose, at->hips), neck = midway(pose, at->neck);
    const float path = (knees - ankles).length() + (hips - knees).length() + (neck - hips).length();
    constexpr float straight = 0.97F;
    if ((neck - ankles).length() > straight * path) return neck - ankles;
    return {};
}

template <typename Visit>
void forEachPose(const Skeletons& skeletons, const Visit& visit) {
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
        for (qsizetype person = 0; person < skeletons.people; ++person)
            visit(skeletons.pose(frame, person));
}

QVector3D trunkOf(Pose pose, const std::optional<Landmarks>& at) {
    return at ? midway(pose, at->neck) - midway(pose, at->pelvis) : missingPoint;
}

/// Each is a rotation, so that no body is mirrored.
QVector3D turnedUp(QVector3D point, qsizetype upAxis) {
    const float x = point.x(), y = point.y(), z = point.z();
    return std::array<QVector3D, 6>{{{-y, x, z}, {x, y, z}, {x, z, -y}, {y, -x, z}, {-x, -y, z}, {x, -z, y}}}.at(
        upAxis);
}

} // namespace

const QStringList& upAxes() {
    static const QStringList names{u"x"_s, u"y"_s, u"z"_s, u"-x"_s, u"-y"_s, u"-z"_s};
    return names;
}

void Placement::apply(std::span<QVector3D> points) const {
    const qsizetype upAxis = upAxes().indexOf(up);
    if (upAxis < 0) fail(u"%1 is not an axis."_s.arg(inQuotes(up)));
    if (up != u"y" || scale != 1)
        for (QVector3D& point : points)
            point = static_cast<float>(scale) * turnedUp(point, upAxis);
    if (pitch != 0) rotate(points, QQuaternion::fromAxisAndAngle(1, 0, 0, static_cast<float>(-pitch)));
}

QString judgeUp(const Skeletons& skeletons) {
    QVector3D sum;
    forEachPose(skeletons, [&](Pose pose) {
        if (const QVector3D trunk = trunkOf(pose, skeletons.layout->landmarks); isPresent(trunk))
            sum += trunk.normalized();
    });
    if (sum.isNull()) return {};
    const std::array along{sum.x(), sum.y(), sum.z(), -sum.x(), -sum.y(), -sum.z()};
    return upAxes().at(std::ranges::max_element(along) - along.begin());
}

float bodySize(const Skeletons& skeletons) {
    std::vector<float> sizes;
    forEachPose(skeletons, [&](Pose pose) {
        if (const float length = trunkOf(pose, skeletons.layout->landmarks).length(); length > 0)
            sizes.push_back(length);
    });
    if (sizes.empty())
        forEachPose(skeletons, [&](Pose pose) {
            const QVector3D size = boundsOf(pose).size();
            if (const float longest = std::max({size.x(), size.y(), size.z()}); longest > 0)
                sizes.push_back(longest / 2);
        });
    return sizes.empty() ? 0 : quantile(sizes, 0.5);
}

float cameraPitch(const Skeletons& skeletons) {
    std::vector<float> pitches;
    forEachPose(skeletons, [&](Pose pose) {
        const auto axis = standingAxis(pose, skeletons.layout->landmarks);
        if (axis && axis->normalized().y() > std::cos(qDegreesToRadians(steepestCameraDegrees)))
            pitches.push_back(qRadiansToDegrees(std::atan2(axis->z(), axis->y())));
    });
    return pitches.empty() ? 0 : quantile(pitches, 0.5);
}

Bounds boundsOf(std::span<const QVector3D> points) {
    constexpr float far = std::numeric_limits<float>::infinity();
    Bounds bounds{.low = {far, far, far}, .high = {-far, -far, -far}};
    for (const QVector3D point : points)
        for (int axis = 0; isPresent(point) && axis < 3; ++axis) {
            bounds.low[axis] = std::min(bounds.low[axis], point[axis]);
            bounds.high[axis] = std::max(bounds.high[axis], point[axis]);
        }
    return isPresent(bounds.low) ? bounds : Bounds();
}

void rotate(std::span<QVector3D> points, const QQuaternion& rotation) {
    const QVector3D x = rotation * QVector3D(1, 0, 0), y = rotation * QVector3D(0, 1, 0);
    const QVector3D z = rotation * QVector3D(0, 0, 1);
    for (QVector3D& point : points)
        point = point.x() * x + point.y() * y + point.z() * z;
}

float quantile(std::vector<float>& values, double share) {
    const auto at = values.begin() + qRound64(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, at);
    return *at;
}

} // namespace kinelens
