#pragma once

#include "core/registry.h"

#include <array>
#include <vector>

namespace kinelens {

/// The joints of one kind of skeleton, and how they connect.
struct Layout {
    QString name;
    QStringList joints;
    std::vector<int> parents; ///< -1 for the root.

    /// The joints that stand for parts of the body. Pairs are left, right.
    struct Landmarks {
        int centre;
        int pelvis;
        int neck;
        std::array<int, 2> shoulders;
        std::array<int, 2> hips;
        std::array<int, 2> knees;
        std::array<int, 2> ankles;
    } landmarks;

    int jointCount() const { return static_cast<int>(joints.size()); }
};

/// Those in resources/layouts.
const Registry<Layout>& layouts();

} // namespace kinelens
