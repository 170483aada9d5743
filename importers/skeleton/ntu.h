#pragma once

#include "core/skeleton/skeletons.h"

namespace kinelens {

/// The text of a .skeleton file. Fields other than the positions are zero.
/// `inPicture` gives a point as shares of the colour picture's width and height.
QByteArray toNtuText(const Skeletons& skeletons, const std::function<QPointF(QVector3D)>& inPicture = {});

} // namespace kinelens
