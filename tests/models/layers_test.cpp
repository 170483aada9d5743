#include "models/engine/networks/adaptive_graph_convolution.h"
#include "models/engine/networks/channel_graph_convolution.h"
#include "models/engine/networks/directed_graph_convolution.h"
#include "models/engine/networks/partitioned_graph_convolution.h"
#include "models/engine/networks/skeleton_frame.h"
#include "tests/support/test_support.h"

#include <torch/csrc/autograd/autograd.h>

using namespace kinelens;
using namespace kinelens::engine;

/// Each layer against plain loops written from its formula.
class LayersTest : public QObject {
    Q_OBJECT

    static constexpr int joints = 5, frames = 7, inputs = 6, outputs = 13, parts = 3;

    /// One sample's numbers, or a layer's.
    struct Table {
        explicit Table(const Tensor& tensor) : values(tensor.detach().to(at::kDouble).contiguous()) {}

        double operator()(auto... indices) const {
            std::int64_t at = 0, axis = 0;
            ((at += indices * values.stride(axis++)), ...);
            return values.data_ptr<double>()[at];
        }

        int size(int axis) const { return static_cast<int>(values.size(axis)); }

        Tensor values;
    };

    static double sum(int count, const auto& term) {
        double total = 0;
        for (int index = 0; index < count; ++index)
            total += term(index);
        return total;
    }

    static Table table(int rows, int columns, int depth, const auto& value) {
        const Tensor made = at::empty({rows, columns, depth}, at::kDouble);
        for (int at = 0; at < rows * columns * depth; ++at)
            made.data_ptr<double>()[at] = value(at / depth / columns, at / depth % columns, at % depth);
        return Table(made);
    }

    static Table like(const Table& x, const auto& value) { return table(x.size(0), x.size(1), x.size(2), value); }
    static Table relu(const Table& x) {
        return like(x, [&](int v, int t, int c) { return std::max(0.0, x(v, t, c)); });
    }
    static Table plus(const Table& x, const Table& y) {
        return like(x, [&](int v, int t, int c) { return x(v, t, c) + y(v, t, c); });
    }
    static Table channels(const Table& x, int first, int count) { return Table(x.values.narrow(2, first, count)); }
    static double gain(double gate) { return 1 + 1 / (1 + std::exp(-gate)); }

    static Table meanOverTime(const Table& x) {
        return table(x.size(0), 1, x.size(2),
                     [&](int v, int, int c) { return sum(x.size(1), [&](int t) { return x(v, t, c); }) / x.size(1); });
    }

    /// x G, with `graph(from, to)`.
    static Table along(const Table& x, const auto& graph) {
        return like(x,
                    [&](int w, int t, int c) { return sum(joints, [&](int v) { return x(v, t, c) * graph(v, w); }); });
    }

    /// `term(tap, frame)` over the taps that fall inside the clip.
    static double overTaps(int taps, int centre, int length, int dilation, const auto& term) {
        return sum(taps, [&](int tap) {
            const int at = centre + (tap - taps / 2) * dilation;
            return at < 0 || at >= length ? 0 : term(tap, at);
        });
    }

    Table weights(const std::string& name) const { return Table(weights_.at(name)); }

    Table linear(const std::string& name, const Table& x, int stride = 1) const {
        const Table weight = weights(name + ".weight"), bias = weights(name + ".bias");
        return table(x.size(0), (x.size(1) - 1) / stride + 1, bias.size(0), [&](int v, int t, int c) {
            return bias(c) + sum(x.size(2), [&](int i) { return weight(c, i) * x(v, stride * t, i); });
        });
    }

    Table norm(const std::string& name, const Table& x) const {
        const Table scale = weights(name + ".weight"), shift = weights(name + ".bias");
        const Table mean = weights(name + ".running_mean"), variance = weights(name + ".running_var");
        return like(x, [&](int v, int t, int c) {
            return (x(v, t, c) - mean(c)) / std::sqrt(variance(c) + 1e-5) * scale(c) + shift(c);
        });
    }

    Table skip(const Table& x, int stride = 1) const { return norm("skip.norm", linear("skip.projection", x, stride)); }

    Table convolve(const std::string& name, const Table& x, int stride, int dilation = 1) const {
        const Table weight = weights(name + "filter.weight"), bias = weights(name + "filter.bias");
        return table(joints, (frames - 1) / stride + 1, x.size(2), [&](int v, int t, int c) {
            return bias(c) + overTaps(weight.size(3), stride * t, frames, dilation, [&](int tap, int at) {
                       return sum(x.size(2), [&](int i) { return weight(c, i, 0, tap) * x(v, at, i); });
                   });
        });
    }

    Table gated(const std::string& name, Table y) const {
        const int width = y.size(2);
        const auto gate = [&](const std::string& which, int centre, int length, const auto& mean) {
            const Table filter = weights(name + which + ".weight");
            return gain(weights(name + which + ".bias")(0) +
                        overTaps(filter.size(0), centre, length, 1, [&](int tap, int at) {
                            return sum(width, [&](int c) { return filter(tap, c) * mean(at, 0, c); });
                        }));
        };
        const Table byJoint = meanOverTime(y);
        y = like(y, [&](int v, int t, int c) { return y(v, t, c) * gate("joint", v, joints, byJoint); });
        const Table byFrame = meanOverTime(Table(y.values.transpose(0, 1)));
        y = like(y, [&](int v, int t, int c) { return y(v, t, c) * gate("frame", t, frames, byFrame); });
        const Table overall = meanOverTime(Table(meanOverTime(y).values.transpose(0, 1)));
        const Table byChannel = linear(name + "excite", relu(linear(name + "squeeze", overall)));
        return like(y, [&](int v, int t, int c) { return y(v, t, c) * gain(byChannel(0, 0, c)); });
    }

    /// Many parameters start at zero or one, which would hide a fault behind them.
    void randomise(const Layer& layer) {
        const at::NoGradGuard noGradients;
        weights_.clear();
        for (const auto& group : {layer.named_parameters(), layer.named_buffers()})
            for (const auto& item : group) {
                const Tensor values = random_.normal(item.value().sizes(), 0.4);
                weights_[item.key()] =
                    item.value().copy_(item.key().ends_with("running_var") ? values.abs() + 0.5 : values);
            }
    }

    /// The layer's values against the formula's. Then, in training, the gradient of its input and of each parameter
    /// against central differences in double precision.
    void check(Layer& layer, int width, const std::function<Tensor(const Tensor&)>& forward,
               const std::function<Table(const Table&)>& formula) {
        randomise(layer);
        const Tensor x = random_.normal({2, joints, frames, width}, 1).requires_grad_();
        layer.eval();
        const Tensor y = forward(x);
        for (int sample = 0; sample < 2; ++sample)
            QVERIFY(at::allclose(y[sample].to(at::kDouble), formula(Table(x[sample])).values, 1e-3, 1e-4));

        layer.train();
        std::vector<Tensor> variables = layer.parameters();
        variables.push_back(x);
        const Tensor direction = random_.normal(y.sizes(), 1);
        const auto gradients = torch::autograd::grad({forward(x)}, variables, {direction});
        const at::NoGradGuard noGradients;
        layer.to(at::kDouble);
        x.set_data(x.to(at::kDouble));
        for (std::size_t index = 0; index < variables.size(); ++index) {
            constexpr double step = 1e-7;
            const Tensor change = random_.normal(variables[index].sizes(), 1).to(at::kDouble);
            const auto lossAfter = [&](double move) {
                variables[index].add_(change, move);
                return (forward(x) * direction).sum().item<double>();
            };
            const double above = lossAfter(step), below = lossAfter(-2 * step);
            variables[index].add_(change, step);
            const double numeric = (above - below) / (2 * step);
            QCOMPARE_LT(std::abs((gradients[index] * change).sum().item<double>() - numeric),
                        2e-3 * (1 + std::abs(numeric)));
        }
    }

    void checkSpatial(SpatialLayer& layer, const std::function<Table(const Table&)>& formula) {
        check(layer, inputs, [&](const Tensor& x) { return layer.forward(x, nullptr); }, formula);
    }

    void checkTemporal(TemporalLayer& layer, const std::function<Table(const Table&)>& formula) {
        check(layer, outputs, [&](const Tensor& x) { return layer.forward(x); }, formula);
    }

    static Table sumOfParts(const auto& part) { return plus(plus(part(0), part(1)), part(2)); }

    Initialiser random_{1};
    NamedTensors weights_;
    Tensor body_ = at::zeros({parts, joints, joints});

private Q_SLOTS:
    void adaptiveGraphs() {
        using enum AdaptiveGraphConvolution::Form;
        for (const auto form : {Agcn, Aagcn}) {
            AdaptiveGraphConvolution layer(form, inputs, outputs, body_, random_);
            checkSpatial(layer, [&](const Table& x) {
                constexpr int width = outputs / 4;
                const Table embedded = linear("embed", x), learned = weights("graph");
                const auto part = [&](int k) {
                    const auto similarity = [&](int v, int w) {
                        return sum(frames * width,
                                   [&](int at) {
                                       return embedded(v, at / width, k * width + at % width) *
                                              embedded(w, at / width, (parts + k) * width + at % width);
                                   }) /
                               (width * frames);
                    };
                    const Table graph = table(joints, joints, 1, [&](int v, int w, int) {
                        if (form == Aagcn) return learned(k, v, w) + weights("alpha")(0) * std::tanh(similarity(v, w));
                        return weights("body")(k, v, w) + learned(k, v, w) +
                               std::exp(similarity(v, w)) /
                                   sum(joints, [&](int u) { return std::exp(similarity(u, w)); });
                    });
                    return linear("projection" + std::to_string(k), along(x, graph));
                };
                return relu(plus(norm("norm", sumOfParts(part)), skip(x)));
            });
        }
    }

    void partitionedGraphs() {
        using enum PartitionedGraphConvolution::Form;
        for (const auto form : {Stgcn, StgcnPlusPlus}) {
            PartitionedGraphConvolution layer(form, inputs, outputs, body_, random_);
            checkSpatial(layer, [&](const Table& x) {
                const Table z = linear("projection", x), learned = weights("graph");
                const Table y = norm("norm", sumOfParts([&](int k) {
                                         return along(channels(z, k * outputs, outputs), [&](int v, int w) {
                                             return learned(k, v, w) * (form == Stgcn ? weights("body")(k, v, w) : 1);
                                         });
                                     }));
                return relu(form == Stgcn ? y : plus(y, skip(x)));
            });
        }
    }

    void channelGraphs() {
        ChannelGraphConvolution layer(inputs, outputs, body_, random_);
        checkSpatial(layer, [&](const Table& x) {
            constexpr int width = 8;
            const Table pq = meanOverTime(linear("embed", x)), z = linear("projection", x), shared = weights("graph");
            const double alpha = weights("alpha")(0);
            const auto part = [&](int k) {
                const Table refinement =
                    linear("expansion" + std::to_string(k), table(joints, joints, width, [&](int u, int v, int e) {
                               return std::tanh(pq(u, 0, k * width + e) - pq(v, 0, (parts + k) * width + e));
                           }));
                return table(joints, frames, outputs, [&](int u, int t, int c) {
                    return sum(joints, [&](int v) {
                        return (alpha * refinement(u, v, c) + shared(k, u, v)) * z(v, t, k * outputs + c);
                    });
                });
            };
            return relu(plus(norm("norm", sumOfParts(part)), skip(x)));
        });
    }

    void directedGraphs() {
        DirectedGraphConvolution layer(inputs, outputs, at::zeros({2, joints, joints}), random_);
        const auto forward = [&](const Tensor& x) { // joints and edges side by side
            const auto [newJoints, newEdges] =
                layer.forward(x.narrow(3, 0, inputs), x.narrow(3, inputs, inputs), nullptr);
            return at::cat({newJoints, newEdges}, 3);
        };
        check(layer, 2 * inputs, forward, [&](const Table& x) {
            const Table f = channels(x, 0, inputs), e = channels(x, inputs, inputs), incidence = weights("graph");
            const auto ontoJoints = [&](int end) {
                return along(e, [&](int edge, int joint) { return incidence(end, joint, edge); }).values;
            };
            const auto ontoEdges = [&](int end) {
                return along(f, [&](int joint, int edge) { return incidence(end, joint, edge); }).values;
            };
            const auto update = [&](const std::string& name, at::TensorList joined) {
                return relu(norm(name + "_norm", linear(name + "_update", Table(at::cat(joined, 2))))).values;
            };
            return Table(at::cat({update("joint", {f.values, ontoJoints(0), ontoJoints(1)}),
                                  update("edge", {e.values, ontoEdges(0), ontoEdges(1)})},
                                 2));
        });
    }

    void fullAndLightConvolutions() {
        for (const int stride : {1, 2}) {
            FullTemporalConvolution full(outputs, stride, random_);
            checkTemporal(full, [&](const Table& x) { return convolve("", x, stride); });
            LightTemporalConvolution light(outputs, stride, random_);
            checkTemporal(light, [&](const Table& x) {
                const Table filter = weights("filter.weight"), bias = weights("filter.bias");
                return linear("mix", table(joints, (frames - 1) / stride + 1, outputs, [&](int v, int t, int c) {
                                  return bias(c) + overTaps(9, stride * t, frames, 1, [&](int tap, int at) {
                                             return filter(tap, c) * x(v, at, c);
                                         });
                              }));
            });
        }
    }

    void multiScaleConvolutions() {
        using enum MultiScaleTemporalConvolution::Form;
        constexpr int stride = 2;
        for (const auto form : {Ctrgcn, StgcnPlusPlus}) {
            MultiScaleTemporalConvolution layer(form, outputs, stride, random_);
            checkTemporal(layer, [&](const Table& x) {
                const int convolutions = form == Ctrgcn ? 2 : 4, width = outputs / (convolutions + 2); // 1 is left over
                const Table reduced = relu(norm("reduce_norm", linear("reduce", x)));
                std::vector<Tensor> branches{convolve("branch0.", channels(reduced, 0, width + 1), stride).values};
                for (int index = 1; index < convolutions; ++index)
                    branches.push_back(convolve("branch" + std::to_string(index) + '.',
                                                channels(reduced, index * width + 1, width), stride, index + 1)
                                           .values);
                const Table pooled = channels(reduced, convolutions * width + 1, width);
                branches.push_back(table(joints, 4, width, [&](int v, int t, int c) {
                                       return std::max({pooled(v, std::max(0, stride * t - 1), c),
                                                        pooled(v, stride * t, c),
                                                        pooled(v, std::min(frames - 1, stride * t + 1), c)});
                                   }).values);
                branches.push_back(linear("bare", x, stride).values);
                const Table joined(at::cat(branches, 2));
                return form == Ctrgcn ? joined : linear("mix", relu(norm("mix_norm", joined)));
            });
        }
    }

    void gatesAndTheTailOfABlock() {
        AttentionGates gates(outputs, joints, random_);
        check(
            gates, outputs, [&](const Tensor& x) { return gates.forward(x).y; },
            [&](const Table& x) { return gated("", x); });

        BlockTail tail({.inputs = inputs, .outputs = outputs, .stride = 2, .joints = joints, .first = false},
                       Gates::Yes, std::make_shared<FullTemporalConvolution>(outputs, 2, random_), random_);
        Insight insight;
        check(
            tail, outputs, [&](const Tensor& y) { return tail.forward(y.narrow(3, 0, inputs), y, {}, insight); },
            [&](const Table& y) {
                return relu(
                    plus(norm("norm", convolve("temporal.", gated("gates.", y), 2)), skip(channels(y, 0, inputs), 2)));
            });
    }

    void theInputNormFoldsPeopleIntoTheBatch() {
        constexpr int people = 2, width = 3;
        InputNorm layer({.sizes = {{"people", {people}}, {"channels", {width}}, {"widths", {8}}, {"strides", {1}}},
                         .constants = {{"graph", toArray(body_)}}},
                        InputNorm::People::Apart);
        const auto forward = [&](const Tensor& x) { // with the people side by side in the channels
            return layer.fold(x.unflatten(3, {people, width}).permute({0, 2, 3, 1, 4}))
                .unflatten(0, {-1, people})
                .permute({0, 2, 3, 1, 4})
                .flatten(3);
        };
        check(layer, people * width, forward, [&](const Table& x) {
            return like(x, [&](int v, int t, int c) {
                const int feature = (c / width * joints + v) * width + c % width;
                return (x(v, t, c) - weights("running_mean")(feature)) /
                           std::sqrt(weights("running_var")(feature) + 1e-5) * weights("weight")(feature) +
                       weights("bias")(feature);
            });
        });
    }
};

KINELENS_TEST(LayersTest);
#include "layers_test.moc"
