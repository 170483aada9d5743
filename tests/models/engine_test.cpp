#include "models/engine/networks/torch_network.h"
#include "models/engine/training/optimiser.h"
#include "models/engine/training/sampling.h"
#include "models/model.h"
#include "tests/support/gradients.h"
#include "tests/support/test_support.h"

#include <torch/optim/adamw.h>
#include <torch/optim/sgd.h>

using namespace kinelens;
using namespace kinelens::engine;

class EngineTest : public QObject, testing::RandomTensors {
    Q_OBJECT

    static NetworkSpec specOf(const QString& name, const QString& preset, int classes) {
        const Model& model = models().get(name);
        Recipe recipe{.model = name, .input = u"joint"_s, .settings = model.preset(preset)};
        recipe.settings[u"with_motion"] = false;
        return model.makePipeline(recipe, {{u"layout"_s, u"kinect-v2"_s}, {u"people"_s, 2}})->network(classes);
    }

private Q_SLOTS:
    void parameterCountsForNtu60() {
        for (const auto& [name, count] : {std::pair("agcn", 3'469'510),
                                          {"aagcn", 3'781'668},
                                          {"agcnnet", 1'698'596},
                                          {"dgnn", 6'167'272},
                                          {"dgcnnet", 2'625'424},
                                          {"stgcn", 3'098'832},
                                          {"stgcnpp", 1'403'144},
                                          {"ctrgcn", 1'446'672}})
            QCOMPARE(kinelensEngine()->createNetwork(specOf(name, u"paper"_s, 60), 0)->parameterCount(), count);
    }

    void aClipsScoresDoNotDependOnItsBatch() {
        const auto network = kinelensEngine()->createNetwork(specOf(u"aagcn"_s, u"quick"_s, 4), 0);
        const Tensor batch = random.normal({3, 9, 2, 25, 3}, 1);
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
                ours.mutable_grad() = random.normal({3, 4}, 1);
                theirs.mutable_grad() = ours.grad().clone();
                optimiser.step(0.1);
                adam ? adamW.step() : sgd.step();
            }
            QVERIFY(at::allclose(ours, theirs, 1e-4, 1e-6));
        }
    }

    void trainingLeavesTheGlobalGeneratorAloneAndGraphsFrozen() {
        const Tensor generatorBefore = at::detail::getDefaultCPUGenerator().get_state();
        NetworkSpec spec = specOf(u"agcnnet"_s, u"quick"_s, 2);
        spec.dropout = 0.5;
        const auto network = kinelensEngine()->createNetwork(spec, 0);
        const Array batch = toArray(random.normal({2, 6, 2, 25, 3}, 1));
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
        const Array batch = toArray(random.normal({2, 24, 2, 25, 3}, 1));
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
