#include "models/engine/ops/graph_ops.h"

#include "models/engine/ops/fused.h"
#include "models/engine/ops/graph_kernels.h"

#include <atomic>

namespace kinelens::engine::ops {
namespace {

/// Graphs differ in size, so each thread takes the next that is left.
template <typename Work>
void forEachGraph(const GraphBatch& graphs, const Work& work) {
    const std::int64_t count = graphs.firstNodes.size(0) - 1;
    const std::int64_t* firstNodes = graphs.firstNodes.data_ptr<std::int64_t>();
    std::atomic<std::int64_t> next = 0;
    at::parallel_for(0, count, 1, [&](std::int64_t, std::int64_t) {
        for (std::int64_t index = next++; index < count; index = next++)
            work(index, kernels::Graph{.firstNode = firstNodes[index],
                                       .endNode = firstNodes[index + 1],
                                       .firstEdges = graphs.firstEdges.data_ptr<std::int64_t>(),
                                       .sources = graphs.sources.data_ptr<std::int64_t>(),
                                       .positions = graphs.positions.data_ptr<float>()});
    });
}

GraphBatch graphsIn(const variable_list& saved) {
    return {.firstNodes = saved[0], .firstEdges = saved[1], .sources = saved[2], .positions = saved[3]};
}

float* valuesOrNull(const Tensor& tensor, std::int64_t row = 0) {
    return tensor.defined() && tensor.numel() > 0 ? valuesOf(tensor, row) : nullptr;
}

struct GatherNeighbours : torch::autograd::Function<GatherNeighbours> {
    /// Splines have empty means and deviations.
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& means, const Tensor& deviations,
                          std::int64_t count, const GraphBatch* graphs) {
        const kernels::Basis basis{count, valuesOrNull(means), valuesOrNull(deviations)};
        Tensor gathered = at::empty({x.size(0), (count + 1) * x.size(1)}, x.options());
        forEachGraph(*graphs, [&](std::int64_t, kernels::Graph graph) {
            kernels::gather(graph, basis, x.size(1), valuesOf(x), valuesOf(gathered));
        });
        context->save_for_backward(
            {graphs->firstNodes, graphs->firstEdges, graphs->sources, graphs->positions, x, means, deviations});
        return gathered;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[4], &means = saved[5], &deviations = saved[6];
        const Tensor dGathered = gradients[0].contiguous();
        const kernels::Basis basis{dGathered.size(1) / x.size(1) - 1, valuesOrNull(means), valuesOrNull(deviations)};
        const Tensor dX = context->needs_input_grad(0) ? at::empty_like(x) : Tensor();
        const Tensor dMeans = at::zeros({saved[0].size(0) - 1, means.size(0), 3}), dDeviations = at::zeros_like(dMeans);
        forEachGraph(graphsIn(saved), [&](std::int64_t index, kernels::Graph graph) {
            kernels::gatherBackward(graph, basis, x.size(1), valuesOf(x), valuesOf(dGathered), valuesOrNull(dX),
                                    valuesOrNull(dMeans, index), valuesOrNull(dDeviations, index));
        });
        return {dX, dMeans.sum(0), dDeviations.sum(0), Tensor(), Tensor()};
    }
};

struct PoolMaximum : torch::autograd::Function<PoolMaximum> {
    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& clusters, std::int64_t count,
                          const GraphBatch* graphs) {
        Tensor y = at::zeros({count, x.size(1)});
        const Tensor winners = at::full_like(y, -1, at::kInt);
        forEachGraph(*graphs, [&](std::int64_t, kernels::Graph graph) {
            kernels::poolMaximum(graph, clusters.data_ptr<std::int64_t>(), x.size(1), valuesOf(x), valuesOf(y),
                                 winners.data_ptr<std::int32_t>());
        });
        context->save_for_backward(
            {graphs->firstNodes, graphs->firstEdges, graphs->sources, graphs->positions, clusters, winners});
        return y;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &clusters = saved[4], &winners = saved[5];
        const Tensor dY = gradients[0].contiguous(), dX = at::empty({clusters.size(0), dY.size(1)});
        forEachGraph(graphsIn(saved), [&](std::int64_t, kernels::Graph graph) {
            kernels::poolMaximumBackward(graph, clusters.data_ptr<std::int64_t>(), dY.size(1), valuesOf(dY),
                                         winners.data_ptr<std::int32_t>(), valuesOf(dX));
        });
        return {dX, Tensor(), Tensor(), Tensor()};
    }
};

/// [edges, kernels], from attributes of [edges, 3].
Tensor weightsOf(const Tensor& attributes, const Basis& basis) {
    if (basis.means.defined())
        return ((attributes.unsqueeze(1) - basis.means).square() / (basis.deviations.square() + 1e-15))
            .sum(2)
            .mul(-0.5)
            .exp();
    const std::int64_t side = std::lround(std::sqrt(basis.kernels));
    const Tensor hats =
        (1 - (attributes.unsqueeze(2) * (side - 1) - at::arange(side, attributes.options())).abs()).relu();
    return (hats.select(1, 1).unsqueeze(2) * hats.select(1, 0).unsqueeze(1)).flatten(1);
}

} // namespace

Tensor gatherNeighbours(const Tensor& x, const GraphBatch& graphs, const Basis& basis) {
    if (!hasKernel(x)) return plain::gatherNeighbours(x, graphs, basis);
    const auto orEmpty = [](const Tensor& given) { return given.defined() ? given.contiguous() : at::empty({0, 3}); };
    return GatherNeighbours::apply(x.contiguous(), orEmpty(basis.means), orEmpty(basis.deviations), basis.kernels,
                                   &graphs);
}

Tensor poolMaximum(const Tensor& x, const GraphBatch& graphs, const Tensor& clusters, std::int64_t count) {
    if (!hasKernel(x)) return plain::poolMaximum(x, clusters, count);
    return PoolMaximum::apply(x.contiguous(), clusters, count, &graphs);
}

Tensor plain::gatherNeighbours(const Tensor& x, const GraphBatch& graphs, const Basis& basis) {
    if (x.scalar_type() == at::kBFloat16) return plain::gatherNeighbours(x.to(at::kFloat), graphs, basis); // long sums
    const Tensor degrees = graphs.firstEdges.diff();
    const Tensor targets = at::repeat_interleave(degrees, std::optional(graphs.sources.size(0)));
    const Tensor attributes =
        (graphs.positions.index_select(0, graphs.sources) - graphs.positions.index_select(0, targets) + 0.5)
            .to(x.dtype());
    const Tensor weights = weightsOf(attributes, basis) / degrees.index_select(0, targets).unsqueeze(1);
    const Tensor neighbours = x.index_select(0, graphs.sources);
    std::vector<Tensor> parts;
    for (const Tensor& weight : weights.unbind(1))
        parts.push_back(at::zeros_like(x).index_add(0, targets, neighbours * weight.unsqueeze(1)));
    parts.push_back(x);
    return at::cat(parts, 1);
}

Tensor plain::poolMaximum(const Tensor& x, const Tensor& clusters, std::int64_t count) {
    return at::zeros({count, x.size(1)}, x.options())
        .scatter_reduce(0, clusters.unsqueeze(1).expand_as(x), x, "amax", /*include_self=*/false);
}

} // namespace kinelens::engine::ops
