#pragma once

#include "models/engine/tensors.h"

// What the operations that have kernels share.

namespace kinelens::engine::ops {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

inline bool hasKernel(const Tensor& x) {
    return x.is_cpu() && x.scalar_type() == at::kFloat;
}

inline float* valuesOf(const Tensor& dense, std::int64_t sample = 0) {
    return dense.data_ptr<float>() + (sample == 0 ? 0 : sample * (dense.numel() / dense.size(0)));
}

template <typename Work>
void inParallel(std::int64_t count, const Work& work) {
    at::parallel_for(0, count, 1, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t index = begin; index < end; ++index)
            work(index);
    });
}

} // namespace kinelens::engine::ops
