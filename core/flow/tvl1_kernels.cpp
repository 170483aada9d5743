#include "core/flow/tvl1_kernels.h"

// These would only repeat their neighbours' code.
#define HWY_DISABLED_TARGETS                                                                                           \
    (HWY_SCALAR | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/flow/tvl1_kernels.cpp" // NOLINT(misc-header-include-cycle)
#include <hwy/foreach_target.h>                         // NOLINT(misc-header-include-cycle)

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kinelens::tvl1::HWY_NAMESPACE {
namespace {

using namespace hwy::HWY_NAMESPACE;

using Floats = CappedTag<float, Plane::widestVector>;
using Vector = Vec<Floats>;
constexpr Floats floats;

int lanes() {
    return static_cast<int>(Lanes(floats));
}

Vector all(float value) {
    return Set(floats, value);
}

Vector at(const float* values) {
    return LoadU(floats, values);
}

/// `combine(values, step)` makes a vector from those around `values`, which lie `step` apart.
template <typename Combine>
HWY_INLINE void downAndAcross(const Plane& source, int y, Plane& line, Plane& target, const Combine& combine) {
    const int width = source.width();
    const float* from = source.row(y);
    float* between = line.row(0);
    float* to = target.row(y);
    for (int x = 0; x < width; x += lanes())
        Store(combine(from + x, source.stride()), floats, between + x);
    std::fill_n(between - Plane::margin, Plane::margin, between[0]);
    std::fill_n(between + width, Plane::margin, between[width - 1]);
    for (int x = 0; x < width; x += lanes())
        Store(combine(between + x, 1), floats, to + x);
    target.extendRow(y);
}

void filter(const Plane& source, const Taps& taps, int y, Plane& line, Plane& target) {
    downAndAcross(source, y, line, target, [taps](const float* values, std::ptrdiff_t step) HWY_ATTR {
        Vector sum = Mul(all(taps[0]), at(values));
        for (int tap = 1; tap <= Plane::margin; ++tap)
            sum = MulAdd(all(taps[tap]), Add(at(values - tap * step), at(values + tap * step)), sum);
        return sum;
    });
}

void median(const Plane& source, int y, Plane& line, Plane& target) {
    downAndAcross(source, y, line, target, [](const float* values, std::ptrdiff_t step) HWY_ATTR {
        const Vector a = at(values - 2 * step), b = at(values - step), c = at(values + step), d = at(values + 2 * step);
        // Neither the least nor the greatest of four can be the median of five.
        const Vector low = Max(Min(a, b), Min(c, d)), high = Min(Max(a, b), Max(c, d));
        return Max(Min(low, high), Min(Max(low, high), at(values)));
    });
}

void resize(const Plane& source, float factor, int y, Plane& line, Plane& target) {
    const auto ratio = [](int from, int to) { return static_cast<float>(from) / static_cast<float>(to); };
    const float down = (static_cast<float>(y) + 0.5F) * ratio(source.height(), target.height()) + 0.5F;
    const int below = static_cast<int>(down);
    const Vector share = all(down - static_cast<float>(below));
    float* between = line.row(0);
    for (int x = -lanes(); x <= source.width(); x += lanes()) {
        const Vector upper = at(source.row(below - 1) + x);
        Store(Mul(all(factor), MulAdd(share, Sub(at(source.row(below) + x), upper), upper)), floats, between + x);
    }
    for (int x = 0; x < target.width(); x += lanes()) {
        const Vector column = Min(Iota(floats, x), all(static_cast<float>(target.width() - 1)));
        const Vector across = MulAdd(Add(column, all(0.5F)), all(ratio(source.width(), target.width())), all(0.5F));
        const auto right = ConvertTo(RebindToSigned<Floats>(), across);
        const Vector left = GatherIndex(floats, between - 1, right);
        Store(MulAdd(Sub(across, ConvertTo(floats, right)), Sub(GatherIndex(floats, between, right), left), left),
              floats, target.row(y) + x);
    }
    target.extendRow(y);
}

/// Four values for each lane of a vector.
struct alignas(64) Fours {
    std::array<float, std::size_t{4} * Plane::widestVector> values;

    float* of(int index) { return &values[std::size_t{Plane::widestVector} * index]; }
};

/// The cubic B-spline's weights for four neighbours, and their derivatives, at `t` past the second.
HWY_INLINE void splineWeights(Vector t, Fours& weights, Fours& slopes) {
    const Vector s = Sub(all(1), t), tt = Mul(t, t), ss = Mul(s, s);
    Store(Mul(Mul(ss, s), all(1 / 6.0F)), floats, weights.of(0));
    Store(MulAdd(tt, MulSub(t, all(0.5F), all(1)), all(2 / 3.0F)), floats, weights.of(1));
    Store(MulAdd(ss, MulSub(s, all(0.5F), all(1)), all(2 / 3.0F)), floats, weights.of(2));
    Store(Mul(Mul(tt, t), all(1 / 6.0F)), floats, weights.of(3));
    Store(Mul(ss, all(-0.5F)), floats, slopes.of(0));
    Store(Mul(t, MulSub(t, all(1.5F), all(2))), floats, slopes.of(1));
    Store(Mul(s, NegMulAdd(s, all(1.5F), all(2))), floats, slopes.of(2));
    Store(Mul(tt, all(0.5F)), floats, slopes.of(3));
}

/// Each lane's four neighbours lie side by side in `columns`.
HWY_INLINE Vector weighAcross(const Fours& columns, Fours& weights) {
    Vector a, b, c, d;
    LoadInterleaved4(floats, columns.values.data(), a, b, c, d);
    return MulAdd(a, at(weights.of(0)),
                  MulAdd(b, at(weights.of(1)), MulAdd(c, at(weights.of(2)), Mul(d, at(weights.of(3))))));
}

HWY_INLINE Vector derivative(const float* values, std::ptrdiff_t step) {
    return MulAdd(all(8 / 12.0F), Sub(at(values + step), at(values - step)),
                  Mul(all(1 / 12.0F), Sub(at(values - 2 * step), at(values + 2 * step))));
}

void linearise(const Plane& first, const Plane& secondSpline, int y, Problem& problem) {
    constexpr RebindToSigned<Floats> integers;
    constexpr FixedTag<float, 4> four;
    const std::ptrdiff_t stride = secondSpline.stride();
    const Vector right = all(static_cast<float>(first.width() - 1)),
                 bottom = all(static_cast<float>(first.height() - 1));
    Fours weightsX, slopesX, weightsY, slopesY, columns, columnSlopes;
    std::array<std::int32_t, Plane::widestVector> corners;
    for (int x = 0; x < first.width(); x += lanes()) {
        const Vector u = at(problem.u.row(y) + x), v = at(problem.v.row(y) + x);
        const Vector toX = Add(Iota(floats, x), u), toY = Add(all(static_cast<float>(y)), v);
        const Vector heldX = Clamp(toX, all(0), right), heldY = Clamp(toY, all(0), bottom);
        const auto column = ConvertTo(integers, heldX), row = ConvertTo(integers, heldY);
        splineWeights(Sub(heldX, ConvertTo(floats, column)), weightsX, slopesX);
        splineWeights(Sub(heldY, ConvertTo(floats, row)), weightsY, slopesY);
        StoreU(MulAdd(row, Set(integers, static_cast<std::int32_t>(stride)), column), integers, corners.data());
        // Four loads of four neighbours are several times as quick as sixteen gathers.
        for (int lane = 0; lane < lanes(); ++lane) {
            const float* corner = secondSpline.row(-1) - 1 + corners[lane];
            auto value = Zero(four), slope = Zero(four);
            HWY_UNROLL(4)
            for (int down = 0; down < 4; ++down) {
                const auto neighbours = LoadU(four, corner + down * stride);
                value = MulAdd(neighbours, Set(four, weightsY.of(down)[lane]), value);
                slope = MulAdd(neighbours, Set(four, slopesY.of(down)[lane]), slope);
            }
            Store(value, four, &columns.values[std::size_t{4} * lane]);
            Store(slope, four, &columnSlopes.values[std::size_t{4} * lane]);
        }
        // The mean of both pictures' slopes. A pixel that leaves the picture has only its neighbours to go by.
        const Vector half = IfThenElseZero(And(Eq(toX, heldX), Eq(toY, heldY)), all(0.5F));
        const float* here = first.row(y) + x;
        const Vector slopeX = Mul(half, Add(weighAcross(columns, slopesX), derivative(here, 1)));
        const Vector slopeY = Mul(half, Add(weighAcross(columnSlopes, weightsX), derivative(here, stride)));
        Store(slopeX, floats, problem.slopeX.row(y) + x);
        Store(slopeY, floats, problem.slopeY.row(y) + x);
        Store(NegMulAdd(slopeX, u, NegMulAdd(slopeY, v, Sub(weighAcross(columns, weightsX), at(here)))), floats,
              problem.offset.row(y) + x);
    }
}

/// Moves the dual variables of the row above along the flow's gradient, and back into the unit circle.
HWY_INLINE void ascend(const float* above, Vector below, Vector stepAcross, Vector stepDown, float* px, float* py) {
    const Vector here = at(above);
    const Vector x = MulAdd(stepAcross, Sub(at(above + 1), here), at(px)),
                 y = MulAdd(stepDown, Sub(below, here), at(py));
    const Vector shrink = Min(all(1), ApproximateReciprocalSqrt(MulAdd(x, x, MulAdd(y, y, all(1e-12F)))));
    Store(Mul(x, shrink), floats, px);
    Store(Mul(y, shrink), floats, py);
}

void iterate(Problem& problem, int y) {
    constexpr float tau = 0.25F;
    const int width = problem.u.width();
    const std::ptrdiff_t up = -problem.u.stride();
    const Vector theta = all(problem.theta), reach = all(problem.lambda * problem.theta);
    const Vector step = all(tau / problem.theta), stepDown = y < problem.u.height() ? step : all(0);
    float *u = problem.u.row(y), *v = problem.v.row(y);
    float *pux = problem.pux.row(y), *puy = problem.puy.row(y), *pvx = problem.pvx.row(y), *pvy = problem.pvy.row(y);
    const float *offset = problem.offset.row(y), *slopesX = problem.slopeX.row(y), *slopesY = problem.slopeY.row(y);
    const bool hasRow = y < problem.u.height(), hasRowAbove = y > 0;
    for (int x = 0; x < width; x += lanes()) {
        Vector newU = at(u + x), newV = at(v + x);
        if (hasRow) {
            const auto divergence = [&](const float* px, const float* py) HWY_ATTR {
                return Add(Sub(at(px + x), at(px + x - 1)), Sub(at(py + x), at(py + x + up)));
            };
            newU = MulAdd(theta, divergence(pux, puy), newU);
            newV = MulAdd(theta, divergence(pvx, pvy), newV);
            const Vector slopeX = at(slopesX + x), slopeY = at(slopesY + x);
            const Vector difference = MulAdd(slopeX, newU, MulAdd(slopeY, newV, at(offset + x)));
            const Vector steepness = MulAdd(slopeX, slopeX, MulAdd(slopeY, slopeY, all(1e-6F)));
            const Vector back = Clamp(Mul(difference, ApproximateReciprocal(steepness)), Neg(reach), reach);
            newU = NegMulAdd(back, slopeX, newU);
            newV = NegMulAdd(back, slopeY, newV);
            Store(newU, floats, u + x);
            Store(newV, floats, v + x);
        }
        if (!hasRowAbove) continue;
        const Vector stepAcross = x + lanes() < width ? step : IfThenElseZero(FirstN(floats, width - 1 - x), step);
        ascend(u + x + up, newU, stepAcross, stepDown, pux + x + up, puy + x + up);
        ascend(v + x + up, newV, stepAcross, stepDown, pvx + x + up, pvy + x + up);
    }
}

Kernels table() {
    return {filter, median, resize, linearise, iterate};
}

} // namespace
} // namespace kinelens::tvl1::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinelens::tvl1 {

HWY_EXPORT(table);

Kernels kernels() {
    return HWY_DYNAMIC_DISPATCH(table)();
}

} // namespace kinelens::tvl1
#endif
