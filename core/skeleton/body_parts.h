#pragma once

#include <QStringList>

#include <array>
#include <optional>

namespace kinelens {

/// A joint's name in one spelling: "LShoulder", "LEFT_SHOULDER" and "rig:Shoulder_L" all give "left shoulder".
QString bodyPartOf(const QString& jointName);
QStringList bodyPartsOf(const QStringList& jointNames);

/// The joints that stand for parts of a human body.
struct Landmarks {
    using Pair = std::array<int, 2>;

    // Each lies midway between two joints, which are the same one where the layout has that part.
    Pair centre;
    Pair pelvis;
    Pair neck;

    // Left, then right.
    Pair shoulders;
    Pair hips;
    std::optional<Pair> knees;
    std::optional<Pair> ankles;
};

/// None unless the names include both shoulders and both hips.
std::optional<Landmarks> findLandmarks(const QStringList& jointNames);

} // namespace kinelens
