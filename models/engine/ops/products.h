#pragma once

// Matrix products with a kernel for float tensors on the CPU. Each sample has its own product, so the results do not
// depend on the number of threads.

#include "models/engine/tensors.h"

namespace kinelens::engine::ops {

/// at::bmm.
Tensor batchProduct(const Tensor& left, const Tensor& right);

/// bias + the sum of inputs[k] weights[k]^T, which spares joining the inputs. They are [N, V, T, C].
Tensor sumOfProducts(at::TensorList inputs, at::TensorList weights, const Tensor& bias);

} // namespace kinelens::engine::ops
