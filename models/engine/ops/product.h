#pragma once

// Matrix products on one thread, for operands that fit in the cache. The fused operations are made of thousands of
// these, many of them 25 x 25. MKL is slow on such shapes, and on AMD's processors at any.

#include <cstdint>

namespace kinelens::engine::kernels {

using Index = std::int64_t;

template <typename Value>
struct View {
    Value* values;
    Index rows;
    Index columns;
    Index rowStep = columns;
    Index columnStep = 1;

    Value* row(Index index) const { return values + index * rowStep; }
    View transposed() const { return {values, columns, rows, columnStep, rowStep}; }
    View someRows(Index first, Index count) const { return {row(first), count, columns, rowStep, columnStep}; }
    View someColumns(Index first, Index count) const {
        return {values + first * columnStep, rows, count, rowStep, columnStep};
    }
    /// The same dense values, in rows of another length.
    View inRowsOf(Index length) const { return {values, rows * columns / length, length}; }
};

using Matrix = View<float>;

/// In floats. Tests lower it, to try the code for other processors.
extern int widestVector;

/// c = a b, plus `bias` in each row unless that is null. Only `a` may be transposed.
void multiply(Matrix a, Matrix b, Matrix c, const float* bias = nullptr);
/// c += a b
void addProduct(Matrix a, Matrix b, Matrix c);
/// c += a b^T, for a few long rows.
void addDots(Matrix a, Matrix b, Matrix c);

void copy(Matrix from, Matrix to);
/// Adds each column's sum to `sums`.
void addColumnSums(Matrix a, float* sums);

} // namespace kinelens::engine::kernels
