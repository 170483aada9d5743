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

/// Frames of people's joints, in metres, with y up. A person keeps their index from frame to frame.
struct Skeletons {
    const Layout* layout = nullptr;
    qsizetype people = 0;
    std::vector<QVector3D> points; ///< frames x people x joints

    qsizetype joints() const { return layout->jointCount(); }
    qsizetype frames() const { return people == 0 ? 0 : std::ssize(points) / (people * joints()); }

    std::span<QVector3D> pose(qsizetype frame, qsizetype person) {
        return std::span(points).subspan((frame * people + person) * joints(), joints());
    }

    std::span<const QVector3D> pose(qsizetype frame, qsizetype person) const {
        return std::span(points).subspan((frame * people + person) * joints(), joints());
    }

    bool shows(qsizetype frame, qsizetype person) const { return std::ranges::any_of(pose(frame, person), isPresent); }
};

} // namespace kinelens
