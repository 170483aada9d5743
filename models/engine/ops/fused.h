#pragma once

#include "models/engine/ops/kernels.h"
#include "models/engine/ops/product.h"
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

inline kernels::Extent extentOf(const Tensor& x) {
    return {.joints = x.size(1), .frames = x.size(2), .channels = x.size(3)};
}

/// Of its last two axes.
inline kernels::Matrix matrixOf(const Tensor& dense, std::int64_t index = 0) {
    const std::int64_t rows = dense.size(-2), columns = dense.size(-1);
    return {valuesOf(dense) + index * rows * columns, rows, columns};
}

/// Room for each thread: to work in, or to add up its samples' gradients. A thread always gets the same samples.
class PerThread {
public:
    explicit PerThread(std::int64_t size) : all_(at::empty({at::get_num_threads(), (size + 15) / 16 * 16})) {}

    static PerThread sumsFor(const Tensor& like) {
        PerThread sums(like.numel());
        sums.all_.zero_();
        sums.shape_ = like.sizes().vec();
        return sums;
    }

    float* mine() const { return valuesOf(all_, at::get_thread_num()); }
    kernels::Matrix mine(std::int64_t rows, std::int64_t columns) const { return {mine(), rows, columns}; }
    Tensor total() const { return all_.sum(0).narrow(0, 0, c10::multiply_integers(shape_)).view(shape_); }

private:
    Tensor all_;
    Shape shape_;
};

template <typename Work>
void inParallel(std::int64_t count, const Work& work) {
    at::parallel_for(0, count, 1, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t index = begin; index < end; ++index)
            work(index);
    });
}

} // namespace kinelens::engine::ops
