#pragma once

// TV-L1's work on one row, from one source for every instruction set.

#include "core/flow/plane.h"

#include <array>

namespace kinelens::tvl1 {

/// One level of the pyramid, while it is solved.
struct Problem {
    Plane u, v;               ///< The flow.
    Plane pux, puy, pvx, pvy; ///< The dual variables of its gradients.
    /// The difference between the pictures is about offset + slopeX u + slopeY v.
    Plane offset, slopeX, slopeY;
    float theta = 0;
    float lambda = 0;
};

/// The middle tap of a symmetric filter, and those to one side.
using Taps = std::array<float, Plane::margin + 1>;

struct Kernels {
    /// Filters down and across. `line` is a row of scratch, as wide as the source.
    void (*filter)(const Plane& source, const Taps& taps, int y, Plane& line, Plane& target);
    /// The median of five down, then of five across.
    void (*median)(const Plane& source, int y, Plane& line, Plane& target);
    /// Bilinear, with the values times `factor`.
    void (*resize)(const Plane& source, float factor, int y, Plane& line, Plane& target);
    /// Samples the second picture where the flow points, from the coefficients of its cubic B-spline.
    void (*linearise)(const Plane& first, const Plane& secondSpline, int y, Problem& problem);
    /// One iteration's work on the flow of row y, and on the dual variables of the row above. y goes up to the height.
    void (*iterate)(Problem& problem, int y);
};

/// For the widest vectors that this processor has.
Kernels kernels();

} // namespace kinelens::tvl1
