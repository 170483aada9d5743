#include "models/engine/ops/product.h"

#include "core/base/kernel.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace kinelens::engine::kernels {
namespace {

/// c = first + a b. `first` may have no values, or a step of 0.
struct Product {
    Matrix a, b, c;
    View<const float> first;
};

/// For a processor with vectors of so many floats. Its registers hold the sums of a tile of `mostRows` rows and
/// `mostVectors` vectors, or of `dotRows` x `dotRows` dot products.
template <int lanes, int mostRows, int mostVectors, int dotRows>
class Registers {
public:
    static void multiply(const Product& whole) {
        alignas(64) std::array<float, depthAtOnce * panelWidth> packed; // NOLINT(*-member-init)
        const Index depth = whole.a.columns, parts = std::max<Index>(1, (depth + depthAtOnce - 1) / depthAtOnce);
        if (whole.c.rows == 0) return;
        for (Index column = 0; column < whole.c.columns; column += panelWidth) {
            const Index width = std::min(panelWidth, whole.c.columns - column),
                        padded = (width + lanes - 1) / lanes * lanes;
            const Matrix c = whole.c.someColumns(column, width);
            View<const float> first = whole.first;
            if (first.values != nullptr) first.values += column;
            for (Index part = 0; part < parts; ++part) {
                const Index begin = part * depth / parts, count = (part + 1) * depth / parts - begin;
                const Matrix b{packed.data(), count, padded};
                pack(whole.b.someRows(begin, count).someColumns(column, width), b);
                panel({whole.a.someColumns(begin, count), b, c, first});
                first = {c.values, c.rows, c.columns, c.rowStep};
            }
        }
    }

    static void addDots(const Product& whole) {
        for (Index row = 0; row < whole.c.rows; row += dotRows)
            for (Index column = 0; column < whole.c.columns; column += dotRows)
                dots(whole, row, column);
    }

private:
    using Vector [[gnu::vector_size(4 * lanes), gnu::aligned(4), gnu::may_alias]] = float;

    static constexpr Index panelWidth = Index{lanes} * mostVectors;
    /// A panel of b stays in the first cache.
    static constexpr Index depthAtOnce = std::min<Index>(256, 8192 / panelWidth);

    static Vector& vectorAt(const float* place) { return *reinterpret_cast<Vector*>(const_cast<float*>(place)); }

    static void pack(Matrix from, Matrix to) {
        const Index whole = from.columns / lanes * lanes;
        for (Index row = 0; row < from.rows; ++row) {
#pragma GCC unroll 8
            for (Index at = 0; at < panelWidth; at += lanes)
                if (at < whole) vectorAt(to.row(row) + at) = vectorAt(from.row(row) + at);
            if (whole == from.columns) continue;
            vectorAt(to.row(row) + whole) = Vector{};
            std::copy(from.row(row) + whole, from.row(row) + from.columns, to.row(row) + whole);
        }
    }

    /// In tiles of nearly equal heights, since a low one waits for its own sums.
    static void panel(const Product& all) {
        const Index tiles = (all.c.rows + mostRows - 1) / mostRows, low = all.c.rows / tiles,
                    higher = all.c.rows % tiles;
        const bool isRagged = all.c.columns != all.b.columns;
        alignas(64) std::array<float, mostRows * panelWidth> edge; // NOLINT(*-member-init)
        if (isRagged) edge.fill(0);
        for (Index index = 0, row = 0; index < tiles; ++index) {
            const Index rows = low + (index < higher ? 1 : 0);
            Product part{all.a.someRows(row, rows), all.b, all.c.someRows(row, rows), all.first};
            if (part.first.values != nullptr) part.first.values = all.first.row(row);
            if (isRagged) {
                part.c = {edge.data(), rows, all.b.columns};
                for (Index at = 0; part.first.values != nullptr && at < rows; ++at)
                    std::copy_n(part.first.row(at), all.c.columns, part.c.row(at));
                if (part.first.values != nullptr) part.first = {edge.data(), rows, all.b.columns};
            }
            tile<mostRows, mostVectors>(part);
            for (Index at = 0; isRagged && at < rows; ++at)
                std::copy_n(part.c.row(at), all.c.columns, all.c.row(row + at));
            row += rows;
        }
    }

    template <int rows, int vectors>
    static void tile(const Product& part) {
        if constexpr (rows > 1 && vectors == mostVectors)
            if (part.c.rows < rows) return tile<rows - 1, vectors>(part);
        if constexpr (vectors > 1)
            if (part.b.columns < Index{vectors} * lanes) return tile<rows, vectors - 1>(part);
        const Matrix a = part.a, c = part.c;
        const View<const float> first = part.first;
        Vector sums[rows][vectors]; // NOLINT(*-c-arrays): a template's argument would lose the attributes
#pragma GCC unroll 32
        for (Index at = 0; at < Index{rows} * vectors; ++at)
            sums[at / vectors][at % vectors] =
                first.values != nullptr ? vectorAt(first.row(at / vectors) + at % vectors * lanes) : Vector{};
        const float* b = part.b.values;
        for (const float *column = a.values, *end = b + a.columns * vectors * lanes; b != end;
             b += Index{vectors} * lanes, column += a.columnStep) {
#pragma GCC unroll 32
            for (Index at = 0; at < Index{rows} * vectors; ++at)
                sums[at / vectors][at % vectors] +=
                    column[at / vectors * a.rowStep] * vectorAt(b + at % vectors * lanes);
        }
#pragma GCC unroll 32
        for (Index at = 0; at < Index{rows} * vectors; ++at)
            vectorAt(c.row(at / vectors) + at % vectors * lanes) = sums[at / vectors][at % vectors];
    }

    /// Past an edge, the last row stands in.
    static void dots(const Product& whole, Index firstRow, Index firstColumn) {
        constexpr Index count = Index{dotRows} * dotRows;
        std::array<const float*, dotRows> a{}, b{};
        for (Index at = 0; at < dotRows; ++at) {
            a[at] = whole.a.row(std::min(firstRow + at, whole.c.rows - 1));
            b[at] = whole.b.row(std::min(firstColumn + at, whole.c.columns - 1));
        }
        const Index length = whole.a.columns, inVectors = length / lanes * lanes;
        Vector sums[count]{}; // NOLINT(*-c-arrays)
        for (Index k = 0; k < inVectors; k += lanes) {
#pragma GCC unroll 32
            for (Index at = 0; at < count; ++at)
                sums[at] += vectorAt(a[at / dotRows] + k) * vectorAt(b[at % dotRows] + k);
        }
        alignas(64) std::array<float, count * lanes> stored; // NOLINT(*-member-init)
#pragma GCC unroll 32
        for (Index at = 0; at < count; ++at)
            vectorAt(&stored[at * lanes]) = sums[at];
        for (Index row = 0; row < std::min<Index>(dotRows, whole.c.rows - firstRow); ++row)
            for (Index column = 0; column < std::min<Index>(dotRows, whole.c.columns - firstColumn); ++column) {
                float sum = totalOf<lanes>(&stored[(row * dotRows + column) * lanes]);
                for (Index k = inVectors; k < length; ++k)
                    sum += a[row][k] * b[column][k];
                whole.c.row(firstRow + row)[(firstColumn + column) * whole.c.columnStep] += sum;
            }
    }

    template <int count>
    static float totalOf(const float* values) {
        using Four [[gnu::vector_size(16), gnu::aligned(4), gnu::may_alias]] = float;
        Four sum{};
        for (Index at = 0; at < count; at += 4)
            sum += *reinterpret_cast<const Four*>(values + at);
        return (sum[0] + sum[2]) + (sum[1] + sum[3]);
    }
};

enum class Work : bool { Multiply, AddDots };

template <typename Processor>
void runOn(Work work, const Product& product) {
    if (work == Work::Multiply)
        Processor::multiply(product);
    else
        Processor::addDots(product);
}

#ifdef __x86_64__
[[gnu::target("avx512f,avx512vl,avx2,fma"), gnu::flatten]] void runWithAvx512(Work work, const Product& product) {
    runOn<Registers<16, 6, 4, 5>>(work, product);
}

[[gnu::target("avx2,fma"), gnu::flatten]] void runWithAvx2(Work work, const Product& product) {
    runOn<Registers<8, 6, 2, 3>>(work, product);
}
#endif

[[gnu::flatten]] void runAnywhere(Work work, const Product& product) {
    runOn<Registers<4, 4, 2, 3>>(work, product);
}

void run(Work work, const Product& product) {
#ifdef __x86_64__
    if (widestVector >= 16 && __builtin_cpu_supports("avx512vl")) return runWithAvx512(work, product);
    if (widestVector >= 8 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return runWithAvx2(work, product);
#endif
    runAnywhere(work, product);
}

} // namespace

int widestVector = 16;

void multiply(Matrix a, Matrix b, Matrix c, const float* bias) {
    run(Work::Multiply, {a, b, c, {bias, c.rows, c.columns, 0}});
}

void addProduct(Matrix a, Matrix b, Matrix c) {
    run(Work::Multiply, {a, b, c, {c.values, c.rows, c.columns, c.rowStep}});
}

void addDots(Matrix a, Matrix b, Matrix c) {
    run(Work::AddDots, {a, b, c, {}});
}

KINELENS_WIDE_KERNEL void copy(Matrix from, Matrix to) {
    constexpr Index run = 8;
    const Index whole = from.columns > 128 ? 0 : from.columns / run * run;
    for (Index row = 0; row < from.rows; ++row) {
        // Short rows are not worth a call.
        for (Index at = 0; at < whole; at += run)
            std::memcpy(to.row(row) + at, from.row(row) + at, run * sizeof(float));
        if (whole < from.columns) std::copy(from.row(row) + whole, from.row(row) + from.columns, to.row(row) + whole);
    }
}

KINELENS_WIDE_KERNEL void addColumnSums(Matrix a, float* sums) {
    for (Index row = 0; row < a.rows; ++row)
#pragma omp simd
        for (Index column = 0; column < a.columns; ++column)
            sums[column] += a.row(row)[column];
}

} // namespace kinelens::engine::kernels
