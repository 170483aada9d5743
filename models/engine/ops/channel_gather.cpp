#include "models/engine/ops/fused.h"
#include "models/engine/ops/ops.h"

namespace kinelens::engine::ops {
namespace {

struct GatherByChannel : torch::autograd::Function<GatherByChannel> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& graphs) {
        Tensor y = at::empty_like(x);
        inParallel(x.size(0), [&](std::int64_t n) {
            kernels::gatherByChannel(extentOf(x), valuesOf(x, n), valuesOf(graphs, n), valuesOf(y, n));
        });
        context->save_for_backward({x, graphs});
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &graphs = saved[1];
        const Tensor dY = gradients[0].contiguous(), dX = at::empty_like(x), dGraphs = at::empty_like(graphs);
        inParallel(x.size(0), [&](std::int64_t n) {
            kernels::gatherByChannelBackward(extentOf(x), valuesOf(x, n), valuesOf(graphs, n), valuesOf(dY, n),
                                             valuesOf(dX, n), valuesOf(dGraphs, n));
        });
        return {dX, dGraphs};
    }
};

} // namespace

Tensor gatherByChannel(const Tensor& x, const Tensor& graphs) {
    if (!hasKernel(x)) return plain::gatherByChannel(x, graphs);
    return GatherByChannel::apply(x.contiguous(), graphs.contiguous());
}

Tensor plain::gatherByChannel(const Tensor& x, const Tensor& graphs) {
    return at::einsum("nuvc,nvtc->nutc", {graphs, x});
}

} // namespace kinelens::engine::ops
