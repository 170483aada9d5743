#pragma once

// Products of the narrow matrices that graph networks have. A BLAS first copies its operands into a layout of its own,
// which at these sizes takes nearly as long as the product.

#include <cstdint>

namespace kinelens::engine::kernels {

struct Matrix {
    const float* values;
    std::int64_t rowStride;
    std::int64_t columnStride;
};

/// result [rows, columns] += left [rows, depth] x right [depth, columns]. The result is dense. Either the right's rows
/// are dense, or both its columns and the left's rows are.
struct Product {
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t depth;
    Matrix left;
    Matrix right;
    float* result;
};

using AddProduct = void (*)(const Product&);

/// The kernel for this processor, or null if there is none.
AddProduct productKernel();

} // namespace kinelens::engine::kernels
