#pragma once

#include "core/base/array.h"
#include "models/engine/torch_prelude.h"

namespace kinelens::engine {

using at::Tensor;
using NamedTensors = std::map<std::string, Tensor>;

Tensor toTensor(const Array& array);
Array toArray(const Tensor& tensor);
NamedTensors toTensors(const NamedArrays& arrays);
NamedArrays toArrays(const NamedTensors& tensors);

/// Fills each tensor from the array of its name. Throws, with both shapes, if one does not fit.
void copyInto(const NamedTensors& tensors, const NamedArrays& arrays);

} // namespace kinelens::engine
