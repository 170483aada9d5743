#include "models/engine/ops/winograd_kernels.h"

#include "core/base/kernel.h"

namespace kinelens::engine::kernels {
namespace {

template <std::size_t rows, std::size_t columns>
using Factors = std::array<std::array<float, columns>, rows>;

constexpr Factors<6, 6> ofPixels{{{4, 0, -5, 0, 1, 0},
                                  {0, -4, -4, 1, 1, 0},
                                  {0, 4, -4, -1, 1, 0},
                                  {0, -2, -1, 2, 1, 0},
                                  {0, 2, -1, -2, 1, 0},
                                  {0, 4, 0, -5, 0, 1}}};
constexpr Factors<4, 6> ofPoints{{{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}}};

template <std::size_t rows, std::size_t columns>
constexpr Factors<columns, rows> transposed(const Factors<rows, columns>& factors) {
    Factors<columns, rows> turned{};
    for (std::size_t at = 0; at < rows * columns; ++at)
        turned[at % columns][at / columns] = factors[at / columns][at % columns];
    return turned;
}

using Vector [[gnu::vector_size(4 * channelsAtOnce), gnu::aligned(4), gnu::may_alias]] = float;

/// to = F from F^T. The loops are unrolled, which leaves only the factors that are not zero. `first` gives what each
/// result is added to, or null.
template <auto factors, typename First>
void sandwich(const Square& from, const Square& to, Index channels, const First& first) {
    constexpr std::size_t rows = factors.size(), columns = factors[0].size();
    for (Index c = 0; c < channels; c += channelsAtOnce)
#pragma GCC unroll 6
        for (std::size_t row = 0; row < rows; ++row) {
            Vector half[columns]{}; // NOLINT(*-c-arrays): a template's argument would lose the attributes
#pragma GCC unroll 36
            for (std::size_t at = 0; at < columns * columns; ++at)
                if (const float factor = factors[row][at / columns]; factor != 0)
                    half[at % columns] += factor * *reinterpret_cast<const Vector*>(from[at] + c);
#pragma GCC unroll 6
            for (std::size_t column = 0; column < rows; ++column) {
                float* target = to[row * rows + column];
                Vector sum{};
                if (const float* start = first(target)) sum = *reinterpret_cast<const Vector*>(start + c);
#pragma GCC unroll 6
                for (std::size_t at = 0; at < columns; ++at)
                    if (factors[column][at] != 0) sum += factors[column][at] * half[at];
                *reinterpret_cast<Vector*>(target + c) = sum;
            }
        }
}

constexpr auto nothing = [](const float*) -> const float* { return nullptr; };

} // namespace

KINELENS_WIDE_KERNEL void transformPixels(const Square& pixels, const Square& points, Index channels) {
    sandwich<ofPixels>(pixels, points, channels, nothing);
}

KINELENS_WIDE_KERNEL void addToPixels(const Square& points, const Square& pixels, Index channels) {
    sandwich<transposed(ofPixels)>(points, pixels, channels, [](const float* pixel) { return pixel; });
}

KINELENS_WIDE_KERNEL void transformPoints(const Square& points, const float* bias, const Square& outputs,
                                          Index channels) {
    sandwich<ofPoints>(points, outputs, channels, [=](const float*) { return bias; });
}

KINELENS_WIDE_KERNEL void transformOutputs(const Square& outputs, const Square& points, Index channels) {
    sandwich<transposed(ofPoints)>(outputs, points, channels, nothing);
}

} // namespace kinelens::engine::kernels
