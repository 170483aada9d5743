#pragma once

#include "core/skeleton/layout.h"

#include <QVector3D>

#include <cmath>
#include <span>

namespace kinelens {

inline constexpr float missingValue = std::numeric_limits<float>::quiet_NaN();
inline constexpr QVector3D missingPoint{missingValue, missingValue, missingValue};

inline bool isPresent(QVector3D point) {
    return std::isfinite(point.x() + point.y() + point.z());
}

using Pose = std::span<const QVector3D>;

inline QVector3D midway(Pose pose, Landmarks::Pair joints) {
    return (pose[joints[0]] + pose[joints[1]]) / 2;
}

/// Frames of people's joints. A person keeps their index from frame to frame.
struct Skeletons {
    const Layout* layout = nullptr;
    qsizetype people = 0;
    std::vector<QVector3D> points; ///< frames x people x joints
    int coordinates = 3;           ///< With 2, z is 0.
    qsizetype mainPerson = -1;     ///< If somebody has chosen one.
    std::vector<int> invented;     ///< Joints that were not recorded, but follow from others.

    qsizetype joints() const { return layout->jointCount(); }
    qsizetype frames() const { return people == 0 ? 0 : std::ssize(points) / (people * joints()); }

    std::span<QVector3D> pose(qsizetype frame, qsizetype person) {
        return std::span(points).subspan((frame * people + person) * joints(), joints());
    }

    Pose pose(qsizetype frame, qsizetype person) const {
        return std::span(points).subspan((frame * people + person) * joints(), joints());
    }

    bool shows(qsizetype frame, qsizetype person) const { return std::ranges::any_of(pose(frame, person), isPresent); }
};

} // namespace kinelens
