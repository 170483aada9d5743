#include "models/engine/ops/matrix_kernels.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace kinelens::engine::kernels {

#if defined(__x86_64__) && defined(__GNUC__)
namespace {

using Index = std::int64_t;

template <Index Lanes>
struct Vector {
    using Values [[gnu::vector_size(sizeof(float) * Lanes)]] = float;
    Values values;

    [[gnu::always_inline]] void load(const float* from) { std::memcpy(&values, from, sizeof values); }
    [[gnu::always_inline]] void store(float* to) const { std::memcpy(to, &values, sizeof values); }

    [[gnu::always_inline]] float sum() const {
        if constexpr (Lanes == 1) {
            return values[0];
        } else {
            std::array<Vector<Lanes / 2>, 2> halves;
            std::memcpy(halves.data(), &values, sizeof values);
            halves[0].values += halves[1].values;
            return halves[0].sum();
        }
    }
};

/// A tile of the result stays in registers while the whole depth goes by.
template <Index Lanes, Index Rows, Index Vectors>
[[gnu::always_inline]] inline void addTile(const Product& product, Index row, Index column) {
    std::array<Vector<Lanes>, Rows * Vectors> sums;
    const auto resultAt = [&](Index at) {
        return product.result + (row + at / Vectors) * product.columns + column + at % Vectors * Lanes;
    };
#pragma GCC unroll 32
    for (Index at = 0; at < Rows * Vectors; ++at)
        sums[at].load(resultAt(at));
    const float* left = product.left.values + row * product.left.rowStride;
    const float* right = product.right.values + column;
    for (Index k = 0; k < product.depth; ++k, left += product.left.columnStride, right += product.right.rowStride)
#pragma GCC unroll 32
        for (Index at = 0; at < Rows * Vectors; ++at) {
            Vector<Lanes> factors;
            factors.load(right + at % Vectors * Lanes);
            sums[at].values += left[at / Vectors * product.left.rowStride] * factors.values;
        }
#pragma GCC unroll 32
    for (Index at = 0; at < Rows * Vectors; ++at)
        sums[at].store(resultAt(at));
}

/// Takes the columns in the widest tiles that fit, and then in narrower ones.
template <Index Lanes, Index Vectors>
[[gnu::always_inline]] inline void addColumns(const Product& product, Index column) {
    constexpr Index rows = 5; // the joints of most layouts divide by it
    for (; column + Lanes * Vectors <= product.columns; column += Lanes * Vectors) {
        Index row = 0;
        for (; row + rows <= product.rows; row += rows)
            addTile<Lanes, rows, Vectors>(product, row, column);
        for (; row + 2 <= product.rows; row += 2)
            addTile<Lanes, 2, Vectors>(product, row, column);
        if (row < product.rows) addTile<Lanes, 1, Vectors>(product, row, column);
    }
    if constexpr (Vectors > 1)
        addColumns<Lanes, Vectors / 2>(product, column);
    else if constexpr (Lanes > 1)
        addColumns<(Lanes > 4 ? Lanes / 2 : 1), 1>(product, column);
}

/// For a right side whose columns are dense: each result is a dot product. Tiles at the edge repeat the last row.
template <Index Lanes, Index Rows, Index Columns>
[[gnu::always_inline]] inline void addDotTile(const Product& product, Index row, Index column) {
    const auto leftOf = [&](Index at) {
        return product.left.values + std::min(row + at / Columns, product.rows - 1) * product.left.rowStride;
    };
    const auto rightOf = [&](Index at) {
        return product.right.values + std::min(column + at % Columns, product.columns - 1) * product.right.columnStride;
    };
    std::array<Vector<Lanes>, Rows * Columns> sums{};
    const Index whole = product.depth / Lanes * Lanes;
    for (Index k = 0; k < whole; k += Lanes)
#pragma GCC unroll 32
        for (Index at = 0; at < Rows * Columns; ++at) {
            Vector<Lanes> left, right;
            left.load(leftOf(at) + k);
            right.load(rightOf(at) + k);
            sums[at].values += left.values * right.values;
        }
#pragma GCC unroll 32
    for (Index at = 0; at < Rows * Columns; ++at) {
        if (row + at / Columns >= product.rows || column + at % Columns >= product.columns) continue;
        float sum = sums[at].sum();
        for (Index k = whole; k < product.depth; ++k)
            sum += leftOf(at)[k] * rightOf(at)[k];
        product.result[(row + at / Columns) * product.columns + column + at % Columns] += sum;
    }
}

template <Index Lanes, Index Vectors>
[[gnu::always_inline]] inline void addProduct(const Product& product) {
    if (product.right.columnStride != 1) {
        for (Index row = 0; row < product.rows; row += 5)
            for (Index column = 0; column < product.columns; column += Vectors)
                addDotTile<Lanes, 5, Vectors>(product, row, column);
        return;
    }
    // In blocks, whose operands stay in the cache.
    constexpr Index rowsAtOnce = 120, depthAtOnce = 128;
    for (Index row = 0; row < product.rows; row += rowsAtOnce)
        for (Index k = 0; k < product.depth; k += depthAtOnce) {
            Product part = product;
            part.rows = std::min(rowsAtOnce, product.rows - row);
            part.depth = std::min(depthAtOnce, product.depth - k);
            part.left.values += row * part.left.rowStride + k * part.left.columnStride;
            part.right.values += k * part.right.rowStride;
            part.result += row * part.columns;
            addColumns<Lanes, Vectors>(part, 0);
        }
}

[[gnu::target("avx512f,avx512vl,fma")]] void addProductAvx512(const Product& product) {
    addProduct<16, 4>(product);
}

[[gnu::target("avx2,fma")]] void addProductAvx2(const Product& product) {
    addProduct<8, 2>(product);
}

} // namespace

AddProduct productKernel() {
    if (__builtin_cpu_supports("avx512vl")) return addProductAvx512;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? addProductAvx2 : nullptr;
}
#else
AddProduct productKernel() {
    return nullptr;
}
#endif

} // namespace kinelens::engine::kernels
