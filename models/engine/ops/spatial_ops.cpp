// The operations in which joints exchange features. Each takes a few frames of one sample at a time through all of its
// products, so that nothing in between leaves the cache.

#include "models/engine/ops/fused.h"
#include "models/engine/ops/ops.h"

namespace kinelens::engine::ops {
namespace {

using kernels::Index;
using kernels::Matrix;

/// Some consecutive frames of one sample.
struct Span {
    Index sample;
    Index first;
    Index frames;

    /// With a row for each joint, where they lie in [N, V, T, C].
    Matrix of(const Tensor& x) const {
        const Index channels = x.size(3);
        return {valuesOf(x, sample) + first * channels, x.size(1), frames * channels, x.size(2) * channels};
    }

    /// A copy, with a row for each joint in each frame.
    Matrix rowsOf(const Tensor& x, const PerThread& room) const {
        const Matrix copied = room.mine(x.size(1), frames * x.size(3));
        kernels::copy(of(x), copied);
        return copied.inRowsOf(x.size(3));
    }

    void store(Matrix rows, const Tensor& x) const { kernels::copy(rows.inRowsOf(frames * x.size(3)), of(x)); }
};

class Spans {
public:
    Spans(const Tensor& x, Index widest) : samples_(x.size(0)), joints_(x.size(1)), frames_(x.size(2)) {
        constexpr Index valuesAtOnce = 24 << 10, fewestRows = 192;
        const Index longest = std::max<Index>(1, std::max(valuesAtOnce / widest, fewestRows) / joints_);
        count_ = (frames_ + longest - 1) / longest;
    }

    PerThread roomFor(Index channels) const {
        return PerThread(joints_ * ((frames_ + count_ - 1) / count_) * channels);
    }

    template <typename Work>
    void forEach(const Work& work) const {
        inParallel(samples_, [&](Index sample) {
            for (Index index = 0; index < count_; ++index) {
                const Index first = index * frames_ / count_;
                work(Span{sample, first, (index + 1) * frames_ / count_ - first});
            }
        });
    }

private:
    Index samples_, joints_, frames_, count_;
};

/// A span's embeddings as 2 K matrices, each with a row for each joint.
struct Embeddings {
    float* values;
    Index joints, frames, width, count;

    Matrix part(Index index) const { return {values + index * joints * frames * width, joints, frames * width}; }

    void takeFrom(Matrix rows) const {
        for (Index index = 0; index < count; ++index)
            kernels::copy(rows.someColumns(index * width, width), part(index).inRowsOf(width));
    }
};

struct Similarity : torch::autograd::Function<Similarity> {
    static Embeddings embeddingsAt(float* place, const Span& span, const Tensor& x, const Tensor& weight, Index parts) {
        return {place, x.size(1), span.frames, weight.size(0) / 2 / parts, 2 * parts};
    }

    static float* placeIn(const Tensor& kept, const Span& span) {
        return valuesOf(kept, span.sample) + span.first * kept.size(2);
    }

    static Tensor forward(AutogradContext* context, const Tensor& x, const Tensor& weight, const Tensor& bias,
                          Index parts, bool keeps) {
        const Index joints = x.size(1), widths = weight.size(0);
        const Tensor across = weight.t().contiguous();
        const Tensor kept = at::empty({keeps ? x.size(0) : 0, x.size(2), joints * widths});
        Tensor sums = at::zeros({parts, x.size(0), joints, joints});
        const Spans spans(x, std::max(x.size(3), widths));
        const PerThread inputs = spans.roomFor(x.size(3)), products = spans.roomFor(widths),
                        passing = spans.roomFor(keeps ? 0 : widths);
        spans.forEach([&](const Span& span) {
            const Matrix rows = products.mine(joints * span.frames, widths);
            kernels::multiply(span.rowsOf(x, inputs), matrixOf(across), rows, valuesOf(bias));
            const Embeddings all = embeddingsAt(keeps ? placeIn(kept, span) : passing.mine(), span, x, weight, parts);
            all.takeFrom(rows);
            for (Index k = 0; k < parts; ++k)
                kernels::addDots(all.part(k), all.part(parts + k), matrixOf(sums, k * x.size(0) + span.sample));
        });
        context->save_for_backward({x, weight, bias, kept});
        return sums.div_(x.size(2) * widths / 2 / parts);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &x = saved[0], &weight = saved[1], &kept = saved[3];
        const Index joints = x.size(1), widths = weight.size(0), parts = gradients[0].size(0),
                    width = widths / 2 / parts;
        const Tensor dSums = (gradients[0] / (x.size(2) * width)).contiguous(), dX = at::empty_like(x);
        const Spans spans(x, std::max(x.size(3), widths));
        const PerThread inputs = spans.roomFor(x.size(3)), products = spans.roomFor(widths), one = spans.roomFor(width);
        const PerThread dWeight = PerThread::sumsFor(weight), dBias = PerThread::sumsFor(saved[2]);
        spans.forEach([&](const Span& span) {
            const Embeddings all = embeddingsAt(placeIn(kept, span), span, x, weight, parts);
            const Matrix dRows = products.mine(joints * span.frames, widths),
                         dPart = one.mine(joints, span.frames * width);
            for (Index index = 0; index < 2 * parts; ++index) {
                const Matrix dSum = matrixOf(dSums, index % parts * x.size(0) + span.sample);
                kernels::multiply(index < parts ? dSum : dSum.transposed(), all.part((index + parts) % (2 * parts)),
                                  dPart);
                kernels::copy(dPart.inRowsOf(width), dRows.someColumns(index * width, width));
            }
            const Matrix rows = span.rowsOf(x, inputs);
            kernels::addProduct(dRows.transposed(), rows, dWeight.mine(widths, x.size(3)));
            kernels::addColumnSums(dRows, dBias.mine());
            kernels::multiply(dRows, matrixOf(weight), rows);
            span.store(rows, dX);
        });
        return {dX, dWeight.total(), dBias.total(), Tensor(), Tensor()};
    }
};

/// What is not there has no channels, or no parts.
struct ConvolveGraphs : torch::autograd::Function<ConvolveGraphs> {
    static Index indexOf(const Tensor& graphs, Index part, const Span& span) {
        return part * graphs.size(1) + span.sample;
    }

    /// x G, with a row for each joint in each frame.
    static Matrix gathered(const Tensor& x, Matrix graph, const Span& span, const PerThread& room) {
        const Matrix sums = room.mine(graph.columns, span.frames * x.size(3));
        kernels::multiply(graph.transposed(), span.of(x), sums);
        return sums.inRowsOf(x.size(3));
    }

    static Tensor forward(AutogradContext* context, const Tensor& own, const Tensor& x, const Tensor& graphs,
                          const Tensor& weight, const Tensor& bias) {
        const Index outputs = weight.size(0), owned = own.size(3), inputs = x.size(3), widest = std::max(owned, inputs);
        const Tensor across = weight.t().contiguous();
        Tensor y = at::empty({own.size(0), own.size(1), own.size(2), outputs});
        const Spans spans(y, std::max(widest, outputs));
        const PerThread terms = spans.roomFor(widest), sums = spans.roomFor(outputs);
        spans.forEach([&](const Span& span) {
            const Matrix sum = sums.mine(y.size(1) * span.frames, outputs);
            const auto add = [&](Matrix term, Index first) {
                const Matrix factor = matrixOf(across).someRows(first, term.columns);
                if (first == 0)
                    kernels::multiply(term, factor, sum, valuesOf(bias));
                else
                    kernels::addProduct(term, factor, sum);
            };
            if (owned > 0) add(span.rowsOf(own, terms), 0);
            for (Index k = 0; k < graphs.size(0); ++k)
                add(gathered(x, matrixOf(graphs, indexOf(graphs, k, span)), span, terms), owned + k * inputs);
            span.store(sum, y);
        });
        context->save_for_backward({own, x, graphs, weight, bias});
        return y;
    }

    /// What was gathered is worked out again, which costs less than keeping it.
    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const Tensor &own = saved[0], &x = saved[1], &graphs = saved[2], &weight = saved[3];
        const Index outputs = weight.size(0), owned = own.size(3), inputs = x.size(3), widest = std::max(owned, inputs);
        const Tensor dY = gradients[0].contiguous(), dOwn = at::empty_like(own), dX = at::empty_like(x);
        const Tensor dGraphs = at::zeros_like(graphs);
        const bool learnsGraphs = context->needs_input_grad(2);
        const Spans spans(dY, std::max(widest, outputs));
        const PerThread terms = spans.roomFor(widest), sums = spans.roomFor(outputs);
        const PerThread dWeight = PerThread::sumsFor(weight), dBias = PerThread::sumsFor(saved[4]);
        spans.forEach([&](const Span& span) {
            const Matrix dSum = span.rowsOf(dY, sums);
            kernels::addColumnSums(dSum, dBias.mine());
            // The term's gradient takes its place.
            const auto passBack = [&](Matrix term, Index first) {
                kernels::addProduct(dSum.transposed(), term,
                                    dWeight.mine(outputs, weight.size(1)).someColumns(first, term.columns));
                kernels::multiply(dSum, matrixOf(weight).someColumns(first, term.columns), term);
                return term;
            };
            if (owned > 0) span.store(passBack(span.rowsOf(own, terms), 0), dOwn);
            for (Index k = 0; k < graphs.size(0); ++k) {
                const Matrix graph = matrixOf(graphs, indexOf(graphs, k, span));
                const Matrix dGathered =
                    passBack(gathered(x, graph, span, terms), owned + k * inputs).inRowsOf(span.frames * inputs);
                if (k == 0)
                    kernels::multiply(graph, dGathered, span.of(dX));
                else
                    kernels::addProduct(graph, dGathered, span.of(dX));
                if (learnsGraphs) kernels::addDots(span.of(x), dGathered, matrixOf(dGraphs, indexOf(graphs, k, span)));
            }
        });
        return {dOwn, dX, dGraphs, dWeight.total(), dBias.total()};
    }
};

} // namespace

Tensor similarity(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t parts) {
    if (!hasKernel(x)) return plain::similarity(x, weight, bias, parts);
    return Similarity::apply(x.contiguous(), weight.contiguous(), bias, parts, at::GradMode::is_enabled());
}

Tensor convolveGraphs(const Tensor& own, const Tensor& x, const Tensor& graphs, const Tensor& weight,
                      const Tensor& bias) {
    if (!hasKernel(x)) return plain::convolveGraphs(own, x, graphs, weight, bias);
    return ConvolveGraphs::apply(
        own.defined() ? own.contiguous() : at::empty({x.size(0), graphs.size(3), x.size(2), 0}), x.contiguous(),
        graphs.expand({-1, x.size(0), -1, -1}).contiguous(), weight.contiguous(), bias);
}

Tensor project(const Tensor& x, const Tensor& weight, const Tensor& bias) {
    if (!hasKernel(x) || x.dim() != 4) return at::linear(x.contiguous(), weight, bias);
    return ConvolveGraphs::apply(x.contiguous(), at::empty({0, 0, 0, 0}), at::empty({0}), weight.contiguous(), bias);
}

Tensor plain::similarity(const Tensor& x, const Tensor& weight, const Tensor& bias, std::int64_t parts) {
    const std::vector<Tensor> ab = at::linear(x.contiguous(), weight, bias)
                                       .unflatten(3, {2, parts, -1})
                                       .permute({3, 4, 0, 1, 2, 5})
                                       .flatten(4)
                                       .flatten(1, 2)
                                       .unbind(); // twice [K N, V, T E]
    return at::bmm(ab[0], ab[1].mT()).unflatten(0, {parts, -1}) / ab[0].size(2);
}

Tensor plain::convolveGraphs(const Tensor& own, const Tensor& x, const Tensor& graphs, const Tensor& weight,
                             const Tensor& bias) {
    std::vector<Tensor> terms;
    if (own.defined()) terms.push_back(own);
    for (const Tensor& graph : graphs.unbind())
        terms.push_back(at::bmm(graph.mT().expand({x.size(0), -1, -1}), x.flatten(2)).unflatten(2, {x.size(2), -1}));
    // A sum of products spares joining the terms.
    Tensor sum;
    for (std::int64_t first = 0; const Tensor& term : terms) {
        const Tensor rows = term.flatten(0, 2), factor = weight.narrow(1, first, term.size(3)).t();
        // Mixed precision casts nothing for an operation in place.
        sum = first == 0 ? at::addmm(bias, rows, factor) : sum.addmm_(rows.to(sum.dtype()), factor.to(sum.dtype()));
        first += term.size(3);
    }
    return sum.view({x.size(0), graphs.size(3), x.size(2), -1});
}

} // namespace kinelens::engine::ops
