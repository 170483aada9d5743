#include "models/engine/networks/event_graph_layers.h"
#include "models/engine/networks/lstm.h"
#include "models/model.h"
#include "tests/support/event_files.h"
#include "tests/support/gradients.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::engine;
using namespace kinelens::testing;

class EventNetworksTest : public QObject, RandomTensors {
    Q_OBJECT

    static std::unique_ptr<Pipeline> pipelineOf(const QString& name, const QString& preset,
                                                const QJsonObject& changes = {}, const QString& input = u"all"_s) {
        Recipe recipe{.model = name, .input = input, .settings = models().get(name).preset(preset)};
        for (const QString& key : changes.keys())
            recipe.settings[key] = changes[key];
        return models().get(name).makePipeline(recipe, {{u"width"_s, 128}, {u"height"_s, 128}});
    }

    static Showing showingOf(const Pipeline& pipeline, const Events& events) {
        return {.sample = pipeline.prepare(*eventStreamOf(recordingOf(events, {128, 128})))};
    }

    /// Three graphs, of which one is a lone node, with some isolated nodes and some crowded ones.
    static GraphStage stageOf(std::size_t count) {
        const auto pipeline = pipelineOf(u"ev-gait-3dgraph"_s, u"paper"_s,
                                         {{u"box"_s, 1}, {u"radius"_s, 30}, {u"cells"_s, QJsonArray{40, 50, 60}}});
        const std::array batch{showingOf(*pipeline, randomEvents(count, {128, 128})),
                               showingOf(*pipeline, {{1, 2, 3, 1}}),
                               showingOf(*pipeline, randomEvents(count, {20, 20}, 1))};
        return {toTensors(pipeline->collate(batch)), 0};
    }

private Q_SLOTS:
    void parameterCountsAreThePapers() {
        for (const auto& [name, count] : {std::pair("ev-gait-3dgraph", 7'667'384), {"ev-gait-img", 45'087'444}})
            QCOMPARE(kinelensEngine()->createNetwork(pipelineOf(name, u"paper"_s)->network(20), 0)->parameterCount(),
                     count);
    }

    void theGmmConvolutionFollowsItsFormula() {
        const ops::GraphBatch graphs = stageOf(12).graphs;
        const PointConvolution layer(2, 3, {GraphKernel::Kind::Gaussians, 4, true}, random);
        const auto parameter = [&](const char* name) { return layer.named_parameters()[name].detach(); };
        parameter("bias").fill_(0.25);
        const Tensor x = input({25, 2}).detach(), weight = parameter("weight").view({5, 2, 3});
        const Tensor expected = x.matmul(weight[4]) + 0.25;
        for (int node = 0; node < 25; ++node) {
            const auto first = graphs.firstEdges[node].item<int>(), end = graphs.firstEdges[node + 1].item<int>();
            for (int edge = first; edge < end; ++edge) {
                const auto source = graphs.sources[edge].item<int>();
                const Tensor u = graphs.positions[source] - graphs.positions[node] + 0.5;
                QVERIFY(u.min().item<float>() > -1e-5F && u.max().item<float>() < 1.00001F);
                for (int k = 0; k < 4; ++k) {
                    const Tensor z = (u - parameter("means").view({4, 3})[k]) / parameter("deviations").view({4, 3})[k];
                    expected[node] += (-0.5 * z.square().sum()).exp() * x[source].matmul(weight[k]) / (end - first);
                }
            }
        }
        QVERIFY(at::allclose(layer.forward(x, graphs), expected, 1e-4, 1e-5));
    }

    void fusedGraphOperationsMatchPlain() {
        const GraphStage stage = stageOf(150);
        QCOMPARE_GT(stage.graphs.sources.size(0), 2000); // several tiles
        for (const std::int64_t channels : {1, 16, 83}) {
            const Tensor x = input({301, channels}), means = input({5, 3}), deviations = input({5, 3});
            for (const ops::Basis& basis : {ops::Basis{5, means, deviations}, {16}, {1}})
                QCOMPARE_LT(disagreement(ops::gatherNeighbours(x, stage.graphs, basis),
                                         ops::plain::gatherNeighbours(x, stage.graphs, basis),
                                         basis.kernels == 5 ? std::vector{x, means, deviations} : std::vector{x}),
                            1e-4);
            QCOMPARE(disagreement(ops::poolMaximum(x, stage.graphs, stage.clusters, stage.clusterCount + 2),
                                  ops::plain::poolMaximum(x, stage.clusters, stage.clusterCount + 2), {x}),
                     0.0);
            // B-splines share each edge out in full.
            const Tensor shares = ops::gatherNeighbours(at::ones({301, 1}), stage.graphs, {16}).narrow(1, 0, 16).sum(1);
            QVERIFY(at::allclose(shares, stage.graphs.firstEdges.diff().clamp_max(1).to(at::kFloat), 1e-4, 1e-4));
        }
    }

    void fusedNormAndEluMatchPlain() {
        for (const bool skips : {true, false}) {
            const Tensor x = input({101, 13}), skip = skips ? input({101, 13}) : Tensor();
            const ops::NormState fused{input({13}), input({13}), at::zeros({13}), at::ones({13}), true};
            const ops::NormState plain{fused.weight, fused.bias, at::zeros({13}), at::ones({13}), true};
            QCOMPARE_LT(disagreement(ops::normAddActivate(x, fused, skip, ops::Activation::Elu),
                                     ops::plain::normAddActivate(x, plain, skip, ops::Activation::Elu),
                                     {x, fused.weight, fused.bias, skips ? skip : x}),
                        1e-4);
            QVERIFY(at::allclose(fused.runningVariance, plain.runningVariance));
        }
    }

    void theLstmMatchesLibTorchs() {
        const Lstm lstm(3, 5, random);
        const auto parameters = lstm.named_parameters();
        const Tensor x = input({2, 6, 3}), start = at::zeros({1, 2, 5});
        const Tensor expected = std::get<0>(
            at::lstm(x, {start, start},
                     {parameters["input.weight"], parameters["recurrent"], parameters["input.bias"], at::zeros({20})},
                     true, 1, 0, true, false, true));
        QCOMPARE_LT(disagreement(lstm.forward(x), expected, {x, parameters["recurrent"]}), 1e-4);
    }

    void thePapersFourImages() {
        const Events events{{100, 9, 4, 0}, {150, 9, 4, 1}, {175, 9, 4, 1},
                            {180, 9, 4, 0}, {190, 9, 4, 1}, {200, 0, 0, 1}};
        for (const auto& [input, expected] : {std::pair<QString, std::vector<float>>("all", {2, 3, 0.8F, 0.9F}),
                                              {"counts", {2, 3}},
                                              {"times", {0.8F, 0.9F}},
                                              {"no-polarity", {5, 0.9F}}}) {
            const auto pipeline = pipelineOf(u"ev-gait-img"_s, u"paper"_s, {}, input);
            const Tensor images = toTensor(pipeline->collate(std::array{showingOf(*pipeline, events)}).at("images"));
            QVERIFY2(at::allclose(images[0][0][4][9], at::tensor(expected)), qPrintable(input));
            QCOMPARE(images.sum(-1).count_nonzero().item<int>(), 2);
        }
    }

    void aPredictionDoesNotDependOnItsBatch() {
        for (const char* name : {"ev-gait-3dgraph", "ev-gait-img", "lstm-cnn", "2dgraph-3dcnn"}) {
            // The filter leaves nothing of the lone event.
            const auto pipeline = pipelineOf(name, u"quick"_s, {{u"support"_s, 100}});
            const auto network = kinelensEngine()->createNetwork(pipeline->network(4), 0);
            const std::array batch{showingOf(*pipeline, randomEvents(9000, {128, 128})),
                                   showingOf(*pipeline, {{1, 2, 3, 1}}),
                                   showingOf(*pipeline, randomEvents(700, {30, 9}))};
            const auto never = [] { return false; };
            const Tensor together = toTensor(network->infer(pipeline->collate(batch), false, never).at("logits"));
            for (int index = 0; index < 3; ++index) {
                const NamedArrays alone =
                    network->infer(pipeline->collate(std::span(batch).subspan(index, 1)), true, never);
                QVERIFY2(at::allclose(toTensor(alone.at("logits"))[0], together[index], 1e-3, 1e-4), name);
                const QList<Explanation> layers = pipeline->explain(*batch.at(index).sample, alone);
                QCOMPARE_GE(layers.size(), 3);
                QCOMPARE(std::ssize(layers[0].frames) > 1, index != 1);
            }
            QVERIFY(!at::allclose(together[0], together[2], 1e-3, 1e-4));
        }
    }
};

KINELENS_TEST(EventNetworksTest);
#include "event_networks_test.moc"
