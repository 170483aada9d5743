#include "core/skeleton/upright.h"

#include <QtMath>

namespace kinelens {
namespace {

constexpr float steepestCameraDegrees = 35;

/// From between the ankles to the neck, if the legs and trunk are nearly in line.
std::optional<QVector3D> standingAxis(std::span<const QVector3D> pose, const Layout::Landmarks& at) {
    const auto middle = [&](std::array<int, 2> pair) { return (pose[pair[0]] + pose[pair[1]]) / 2; };
    const QVector3D ankles = middle(at.ankles), knees = middle(at.knees), hips = middle(at.hips);
    const QVector3D axis = pose[at.neck] - ankles;
    const float path = (knees - ankles).length() + (hips - knees).length() + (pose[at.neck] - hips).length();
    constexpr float straight = 0.97F;
    if (axis.length() > straight * path) return axis;
    return {};
}

} // namespace

float cameraPitch(const Skeletons& skeletons) {
    std::vector<float> pitches;
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
        for (qsizetype person = 0; person < skeletons.people; ++person) {
            const auto axis = standingAxis(skeletons.pose(frame, person), skeletons.layout->landmarks);
            if (axis && axis->normalized().y() > std::cos(qDegreesToRadians(steepestCameraDegrees)))
                pitches.push_back(qRadiansToDegrees(std::atan2(axis->z(), axis->y())));
        }
    return pitches.empty() ? 0 : quantile(pitches, 0.5);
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
