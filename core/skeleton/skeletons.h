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

/// Takes the chosen joints out of values that have `joints` in each pose.
template <typename Value>
std::vector<Value> pickJoints(const std::vector<Value>& values, std::size_t joints, const std::vector<int>& chosen) {
    std::vector<Value> picked;
    picked.reserve(values.size() / joints * chosen.size());
    for (std::size_t pose = 0; pose < values.size(); pose += joints)
        for (const int joint : chosen)
            picked.push_back(values[pose + joint]);
    return picked;
}

} // namespace kinelens
