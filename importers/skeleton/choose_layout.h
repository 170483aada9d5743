#pragma once

#include "core/skeleton/skeletons.h"

namespace kinelens {

/// Joints named "0", "1" and so on, with no bones.
const Layout& numberedLayout(qsizetype joints);

/// The known layout with these joints in this order. Otherwise one of their own, whose bones follow `edges` or, with
/// none, the known layout that shares most of the names.
const Layout& layoutWithJoints(const QStringList& names, const std::vector<std::array<int, 2>>& edges = {});

/// Of the known layouts with this many joints, the one under which the bones are shortest. Null if under none are they
/// much shorter than the distance between any two joints.
const Layout* judgeLayout(const Skeletons& skeletons);

} // namespace kinelens
