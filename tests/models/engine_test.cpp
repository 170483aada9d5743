// The only test that includes LibTorch, which is slow to compile.

#include "models/engine/networks/adaptive_graph_convolution.h"
#include "models/engine/networks/attention_gates.h"
#include "models/engine/networks/torch_network.h"
#include "models/engine/training/optimiser.h"
#include "models/engine/training/sampling.h"
#include "models/model.h"
#include "tests/support/test_support.h"

#include <torch/csrc/autograd/autograd.h>
#include <torch/optim/adamw.h>
#include <torch/optim/sgd.h>

using namespace kinelens;
using namespace kinelens::engine;

class EngineTest : public QObject {
    Q_OBJECT

    Initialiser random_{1};

    Tensor input(at::IntArrayRef shape) { return random_.normal(shape, 1).requires_grad_(); }

    /// The largest difference between two results and their gradients, as a share of the second's scale.
    double disagreement(const Tensor& actual, const Tensor& expected, const std::vector<Tensor>& inputs) {
        const auto relative = [](const Tensor& one, const Tensor& other) {
            return ((one - other).abs().max() / (other.abs().max() + 1e-2)).item<double>();
        };
        const Tensor direction = random_.normal(expected.sizes(), 1);
        const auto actualGradients = torch::autograd::grad({actual}, inputs, {direction});
        const auto expectedGradients = torch::autograd::grad({expected}, inputs, {direction});
        double worst = relative(actual, expected);
        for (std::size_t index = 0; index < inputs.size(); ++index)
            worst = std::max(worst, relative(actualGradients[index], expectedGradients[index]));
        return worst;
    }

    /// Many parameters start at zero, which would hide a fault behind them.
    void randomise(const Layer& layer) {
        const at::NoGradGuard noGradients;
        for (const Tensor& parameter : layer.parameters())
            parameter.copy_(random_.normal(parameter.sizes(), 0.3));
    }

    static NetworkSpec specOf(const QString& name, const QString& preset, int classes) {
        const Model& model = models().get(name);
        const Recipe recipe{.model = name, .input = u"joint"_s, .settings = model.preset(preset)};
        return model.makePipeline(recipe, {{u"layout"_s, u"kinect-v2"_s}, {u"people"_s, 2}})->network(classes);
    }

private Q_SLOTS:
    void parameterCountsForNtu60() {
        QCOMPARE(kinelensEngine()->createNetwork(specOf(u"aagcn"_s, u"paper"_s, 60), 0)->parameterCount(), 3'781'668);
        QCOMPARE(kinelensEngine()->createNetwork(specOf(u"agcnnet"_s, u"paper"_s, 60), 0)->parameterCount(), 1'698'596);
    }

    void fusedNormMatchesPlain() {
        for (const bool training : {true, false}) {
            const Tensor x = (input({3, 5, 7, 13}) + 4).detach().requires_grad_(), skip = input({3, 5, 7, 13});
            const ops::NormState fused{input({13}), input({13}), at::full({13}, 3.0), at::full({13}, 2.0), training};
            const ops::NormState plain{fused.weight, fused.bias, at::full({13}, 3.0), at::full({13}, 2.0), training};
            QCOMPARE_LT(disagreement(ops::normAddRelu(x, fused, skip), ops::plain::normAddRelu(x, plain, skip),
                                     {x, skip, fused.weight, fused.bias}),
                        1e-4);
            QVERIFY(at::allclose(fused.runningMean, plain.runningMean) &&
                    at::allclose(fused.runningVariance, plain.runningVariance));
        }
    }

    void fusedConvolutionMatchesPlain() {
        for (const auto& [frames, stride] : {std::pair(1, 1), {4, 1}, {11, 1}, {11, 2}, {12, 2}, {13, 3}}) {
            const Tensor x = input({2, 3, frames, 13}), weight = input({9, 13}), bias = input({13});
            QCOMPARE_LT(disagreement(ops::convolveChannels(x, weight, bias, stride),
                                     ops::plain::convolveChannels(x, weight, bias, stride), {x, weight, bias}),
                        1e-5);
        }
    }

    void gatesFollowTheirFormula() {
        const AttentionGates gates(10, 6, random_);
        randomise(gates);
        const auto weights = gates.named_parameters();
        const auto convolve = [&](const Tensor& mean, const std::string& name) { // [N, L, C] to [N, L]
            const Tensor& filter = weights[name + ".weight"];
            return at::conv1d(mean.mT(), filter.t().unsqueeze(0), weights[name + ".bias"], 1, filter.size(0) / 2)
                .squeeze(1);
        };
        const auto linear = [&](const Tensor& x, const std::string& name) {
            return at::linear(x, weights[name + ".weight"], weights[name + ".bias"]);
        };
        const Tensor x = input({2, 6, 7, 10});
        Tensor y = x * (1 + convolve(x.mean(2), "joint").sigmoid()).view({2, 6, 1, 1});
        y = y * (1 + convolve(y.mean(1), "frame").sigmoid()).view({2, 1, 7, 1});
        y = y * (1 + linear(linear(y.mean({1, 2}), "squeeze").relu(), "excite").sigmoid()).view({2, 1, 1, 10});

        std::vector<Tensor> inputs = gates.parameters();
        inputs.push_back(x);
        QCOMPARE_LT(disagreement(gates.forward(x).y, y, inputs), 1e-4);
    }

    void graphConvolutionFollowsItsFormula() {
        AdaptiveGraphConvolution layer(8, 8, at::zeros({3, 5, 5}), random_);
        randomise(layer);
        layer.eval();
        const auto weights = layer.named_parameters();
        const Tensor x = input({2, 5, 4, 8});
        const auto embedded = at::linear(x, weights["embed.weight"], weights["embed.bias"]).chunk(6, 3);
        Tensor sum = at::zeros_like(x);
        for (int k = 0; k < 3; ++k) {
            const Tensor similarity = at::einsum("nvtc,nwtc->nvw", {embedded[k], embedded[3 + k]}) / (2 * 4);
            const Tensor graph = weights["graph"][k] + weights["alpha"] * similarity.tanh();
            const std::string projection = "projection" + std::to_string(k);
            sum = sum + at::linear(at::einsum("nvtc,nvw->nwtc", {x, graph}), weights[projection + ".weight"],
                                   weights[projection + ".bias"]);
        }
        const Tensor y = (sum / std::sqrt(1 + 1e-5) * weights["norm.weight"] + weights["norm.bias"] + x).relu();

        std::vector<Tensor> inputs = layer.parameters();
        inputs.push_back(x);
        QCOMPARE_LT(disagreement(layer.forward(x), y, inputs), 1e-4);
    }

    void aClipsScoresDoNotDependOnItsBatch() {
        const auto network = kinelensEngine()->createNetwork(specOf(u"aagcn"_s, u"quick"_s, 4), 0);
        const Tensor batch = random_.normal({3, 9, 2, 25, 3}, 1);
        const NamedArrays together = network->infer({{"skeleton", toArray(batch)}}, false, {});
        const NamedArrays alone = network->infer({{"skeleton", toArray(batch.slice(0, 1, 2))}}, false, {});
        QVERIFY(at::allclose(toTensor(together.at("logits"))[1], toTensor(alone.at("logits"))[0], 1e-3, 1e-4));
    }

    void optimisersMatchLibTorchs() {
        for (const bool adam : {false, true}) {
            const Tensor ours = input({3, 4}), theirs = ours.detach().clone().requires_grad_();
            Optimiser optimiser(adam ? "adamw" : "sgd", {{"weight", ours}}, 0.05);
            torch::optim::AdamW adamW({theirs}, torch::optim::AdamWOptions(0.1).weight_decay(0.05));
            torch::optim::SGD sgd({theirs},
                                  torch::optim::SGDOptions(0.1).momentum(0.9).nesterov(true).weight_decay(0.05));
            for (int step = 0; step < 5; ++step) {
                ours.mutable_grad() = random_.normal({3, 4}, 1);
                theirs.mutable_grad() = ours.grad().clone();
                optimiser.step(0.1);
                adam ? adamW.step() : sgd.step();
            }
            QVERIFY(at::allclose(ours, theirs, 1e-4, 1e-6));
        }
    }

    void trainingLeavesTheGlobalGeneratorAloneAndGraphsFrozen() {
        const Tensor generatorBefore = at::detail::getDefaultCPUGenerator().get_state();
        const auto network = kinelensEngine()->createNetwork(specOf(u"agcnnet"_s, u"quick"_s, 2), 0);
        const Array batch = toArray(random_.normal({2, 6, 2, 25, 3}, 1));
        const auto trainer = kinelensEngine()->createTrainer(
            *network, {.labels = {0, 1},
                       .batches = [&](auto) { return NamedArrays{{"skeleton", batch}}; },
                       .schedule = {.epochs = 3},
                       .frozenGraphEpochs = 2});
        const auto graph = [&] { return network->weights().at("block2.spatial.graph"); };
        const Array body = graph();
        trainer->step(0, {});
        trainer->step(1, {});
        QVERIFY(graph() == body);
        trainer->step(2, {});
        QVERIFY(graph() != body);
        QVERIFY(at::equal(generatorBefore, at::detail::getDefaultCPUGenerator().get_state()));
    }

    void aStepCanBeStoppedAnywhere() {
        const auto network = kinelensEngine()->createNetwork(specOf(u"aagcn"_s, u"quick"_s, 2), 0);
        const Array batch = toArray(random_.normal({2, 24, 2, 25, 3}, 1));
        const auto trainer = kinelensEngine()->createTrainer(
            *network, {.labels = {0, 1}, .batches = [&](auto) { return NamedArrays{{"skeleton", batch}}; }});
        int chances = 0;
        trainer->step(0, [&] { return ++chances < 0; });
        QCOMPARE_GT(chances, 100);
        // The later ones fall in the backward pass.
        for (int stopAt = 1; stopAt < chances; stopAt += 7) {
            int asked = 0;
            QVERIFY_THROWS_EXCEPTION(Cancelled, trainer->step(0, [&] { return ++asked >= stopAt; }));
        }
    }

    void epochsAndRates() {
        std::vector<std::int64_t> labels(100, 0);
        std::fill_n(labels.begin(), 10, 1);
        const auto rare = [&](bool balanced) {
            return std::ranges::count_if(drawEpoch(labels, balanced, 1, 0),
                                         [&](Draw draw) { return labels[draw.sample] == 1; });
        };
        QCOMPARE(rare(false), 10);
        QCOMPARE(rare(true), 50);
        QVERIFY(drawEpoch(labels, false, 1, 0)[0].seed != drawEpoch(labels, false, 1, 1)[0].seed);

        QCOMPARE(rateAt({.epochs = 60, .rate = 0.1, .dropEpochs = {30, 40}}, 35), 0.01);
        QCOMPARE(rateAt({.epochs = 12, .rate = 0.1, .warmupEpochs = 2}, 1), 0.05);
        QCOMPARE(rateAt({.epochs = 12, .rate = 0.1, .warmupEpochs = 2}, 7), 0.05);
    }
};

KINELENS_TEST(EngineTest);
#include "engine_test.moc"
