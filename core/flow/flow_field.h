#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

namespace kinelens {

/// How far each pixel moves from one picture to the next: to the right, and down.
struct FlowField {
    struct Step {
        float u = 0;
        float v = 0;

        float length() const { return std::sqrt(u * u + v * v); }
        /// Middlebury's files mark what they do not know with huge values.
        bool isKnown() const { return std::abs(u) < 1e9F && std::abs(v) < 1e9F; }
        Step orStill() const { return isKnown() ? *this : Step(); }
        bool operator==(const Step&) const = default;
    };

    FlowField() = default;
    FlowField(int columns, int rows) : width(columns), height(rows), steps(static_cast<std::size_t>(columns) * rows) {}

    Step& at(int x, int y) { return steps[static_cast<std::size_t>(y) * width + x]; }
    const Step& at(int x, int y) const { return steps[static_cast<std::size_t>(y) * width + x]; }
    bool operator==(const FlowField&) const = default;

    float meanLength() const;

    int width = 0;
    int height = 0;
    std::vector<Step> steps;
};

} // namespace kinelens
