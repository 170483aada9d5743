#pragma once

#include "core/skeleton/skeletons.h"

#include <QQuaternion>

namespace kinelens {

/// How far the camera's tilt has turned the scene about x, in degrees, judged from frames in which somebody stands
/// straight. Where nobody does it is 0: sitting, bending and lying stay as they were recorded.
float cameraPitch(const Skeletons& skeletons);

void rotate(std::span<QVector3D> points, const QQuaternion& rotation);

/// The value that `share` of the values lie below. Reorders them.
float quantile(std::vector<float>& values, double share);

} // namespace kinelens
