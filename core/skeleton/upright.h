#pragma once

#include "core/skeleton/skeletons.h"

#include <QQuaternion>

namespace kinelens {

/// The way from a file's own axes and units to metres with y up, which views and models get.
struct Placement {
    QString up = u"y"_s; ///< One of upAxes().
    double scale = 1;
    double pitch = 0; ///< The camera's tilt, in degrees.

    void apply(std::span<QVector3D> points) const;
};

/// "y", "-y", "z" and so on.
const QStringList& upAxes();

/// The axis along which people's trunks mostly point. Empty if the layout has no trunk.
QString judgeUp(const Skeletons& skeletons);

/// The usual length of the trunk or, for a layout that has none, half of a pose's longest side. 0 if nothing shows.
float bodySize(const Skeletons& skeletons);
/// That of an adult, in metres.
inline constexpr float usualBodySize = 0.5F;

/// How far the camera's tilt has turned the scene about x, in degrees, judged from frames in which somebody stands
/// straight. Where nobody does it is 0: sitting, bending and lying stay as they were recorded.
float cameraPitch(const Skeletons& skeletons);

struct Bounds {
    QVector3D low = missingPoint;
    QVector3D high = missingPoint;

    QVector3D size() const { return high - low; }
    QVector3D centre() const { return (low + high) / 2; }
};

/// Of the points that are present.
Bounds boundsOf(std::span<const QVector3D> points);

void rotate(std::span<QVector3D> points, const QQuaternion& rotation);

/// The value that `share` of the values lie below. Reorders them.
float quantile(std::vector<float>& values, double share);

} // namespace kinelens
