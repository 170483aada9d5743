#pragma once

#include "core/base/array.h"
#include "models/engine/torch_prelude.h"

namespace kinelens::engine {

using at::Tensor;
using NamedTensors = std::map<std::string, Tensor>;

/// Pinned memory goes to a GPU while that computes.
Tensor toTensor(const Array& array, bool pinned = false);
Array toArray(const Tensor& tensor);
NamedTensors toTensors(const NamedArrays& arrays, bool pinned = false);
NamedTensors movedTo(at::Device device, NamedTensors tensors);
NamedArrays toArrays(const NamedTensors& tensors);

/// Fills each tensor from the array of its name. Throws, with both shapes, if one does not fit.
void copyInto(const NamedTensors& tensors, const NamedArrays& arrays);

} // namespace kinelens::engine
