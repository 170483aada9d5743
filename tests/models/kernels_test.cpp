#include "models/engine/networks/torch_network.h"
#include "models/engine/ops/picture_ops.h"
#include "tests/devices/network_cases.h"
#include "tests/support/gradients.h"
#include "tests/support/properties.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::engine;

/// Each fused operation against its plain form, gradients included.
class KernelsTest : public QObject, testing::RandomTensors {
    Q_OBJECT

    static kernels::Matrix viewOf(const Tensor& x) {
        return {x.data_ptr<float>(), x.size(0), x.size(1), x.stride(0), x.stride(1)};
    }

private Q_SLOTS:
    void cleanup() { kernels::widestVector = 16; }

    void productsOfAnyShapeOnEachKindOfProcessor() {
        QVERIFY(rc::check([&] {
            kernels::widestVector = *rc::gen::element(4, 8, 16);
            const auto upTo = [](int most) { return *rc::gen::resize(100, rc::gen::inRange(1, most + 1)); };
            const int rows = upTo(30), depth = upTo(600), columns = upTo(150);
            const Tensor a =
                *rc::gen::arbitrary<bool>() ? random.normal({rows, depth}, 1) : random.normal({depth, rows}, 1).t();
            const Tensor b = random.normal({depth, columns}, 1), bias = random.normal({columns}, 1);
            const Tensor wider = at::full({rows, columns + 1}, 7.0F), c = wider.narrow(1, 0, columns);
            const Tensor dense = a.contiguous(), across = b.t().clone(at::MemoryFormat::Contiguous);
            kernels::multiply(viewOf(a), viewOf(b), viewOf(c), bias.data_ptr<float>());
            kernels::addProduct(viewOf(a), viewOf(b), viewOf(c));
            kernels::addDots(viewOf(dense), viewOf(across), viewOf(c));
            RC_ASSERT(at::allclose(c, at::addmm(bias, a, b, 1, 3), 1e-4, 1e-3));
            RC_ASSERT(wider.select(1, columns).eq(7).all().item<bool>());
        }));
    }

    void norms() {
        using enum ops::Activation;
        for (const auto [training, activation] :
             std::views::cartesian_product(std::array{true, false}, std::array{None, Relu, Elu})) {
            const Tensor x = (input({3, 5, 7, 13}) + 4).detach().requires_grad_(), skip = input({3, 5, 7, 13});
            const ops::NormState fused{input({13}), input({13}), at::full({13}, 3.0), at::full({13}, 2.0), training};
            const ops::NormState plain{fused.weight, fused.bias, at::full({13}, 3.0), at::full({13}, 2.0), training};
            QCOMPARE_LT(disagreement(ops::normAddActivate(x, fused, skip, activation),
                                     ops::plain::normAddActivate(x, plain, skip, activation),
                                     {x, skip, fused.weight, fused.bias}),
                        1e-4);
            QVERIFY(at::allclose(fused.runningMean, plain.runningMean) &&
                    at::allclose(fused.runningVariance, plain.runningVariance));
        }
    }

    void graphConvolutions() {
        for (const int frames : {1, 7, 130}) { // the longest takes several spans
            const Tensor x = input({3, 25, frames, 19}), own = input({3, 24, frames, 5});
            const Tensor embed = input({66, 19}), embedBias = input({66});
            QCOMPARE_LT(disagreement(ops::similarity(x, embed, embedBias, 3),
                                     ops::plain::similarity(x, embed, embedBias, 3), {x, embed, embedBias}),
                        1e-4);
            const Tensor each = input({3, 3, 25, 25}), one = input({2, 1, 25, 24}), bias = input({21});
            const Tensor weight = input({21, 57}), withOwn = input({21, 43}), alone = input({21, 19});
            QCOMPARE_LT(disagreement(ops::convolveGraphs({}, x, each, weight, bias),
                                     ops::plain::convolveGraphs({}, x, each, weight, bias), {x, each, weight, bias}),
                        1e-4);
            QCOMPARE_LT(disagreement(ops::convolveGraphs(own, x, one, withOwn, bias),
                                     ops::plain::convolveGraphs(own, x, one, withOwn, bias),
                                     {own, x, one, withOwn, bias}),
                        1e-4);
            QCOMPARE_LT(disagreement(ops::project(x, alone, bias), at::linear(x, alone, bias), {x, alone, bias}), 1e-4);
        }
    }

    void gates() {
        for (const int frames : {1, 23}) {
            const Tensor x = input({3, 6, frames, 21});
            const auto small = [&](at::IntArrayRef shape) { return random.normal(shape, 0.3).requires_grad_(); };
            const std::vector all{small({5, 21}), small({1}),      small({9, 21}), small({1}), small({10, 21}),
                                  small({10}),    small({21, 10}), small({21}),    x};
            const ops::GateParameters with{all[0], all[1], all[2], all[3], all[4], all[5], all[6], all[7]};
            const ops::Gated fused = ops::gate(x, with), plain = ops::plain::gate(x, with);
            QCOMPARE_LT(disagreement(fused.y, plain.y, all), 1e-4);
            QVERIFY(at::allclose(at::cat({fused.joint, fused.frame, fused.channel}, 1),
                                 at::cat({plain.joint, plain.frame, plain.channel}, 1), 1e-4, 1e-5));
        }
    }

    void temporalConvolutions() {
        for (const auto& [frames, stride] :
             {std::pair(1, 1), {1, 2}, {4, 1}, {11, 1}, {11, 2}, {12, 2}, {13, 3}, {75, 1}, {301, 2}}) {
            // Enough rows for spectra to pay.
            const Tensor x = input({2, 600 * stride / frames + 1, frames, 13}), bias = input({13});
            const Tensor filter = input({9, 13}), mix = input({17, 13}), mixBias = input({17}),
                         full = input({17, 13, 1, 9});
            QCOMPARE_LT(disagreement(ops::convolveLightly(x, filter, bias, mix, mixBias, stride),
                                     ops::plain::convolveLightly(x, filter, bias, mix, mixBias, stride),
                                     {x, filter, bias, mix, mixBias}),
                        1e-4);
            QCOMPARE_LT(disagreement(ops::convolveFully(x, full, mixBias, stride, 1),
                                     ops::plain::convolveFully(x, full, mixBias, stride, 1), {x, full, mixBias}),
                        1e-4);
        }
    }

    void pictureConvolutions() {
        for (const auto& [rows, columns] : {std::pair(1, 1), {7, 7}, {8, 13}, {30, 29}}) {
            const Tensor x = input({5, 32, rows, columns}), weight = input({48, 32, 3, 3}), bias = input({48});
            const Tensor expected = at::conv2d(x, weight, bias, 1, 1);
            QVERIFY(at::allclose(ops::convolveWithSpectrum(x, ops::spectrumOf(weight), bias), expected, 1e-3, 2e-3));
            QCOMPARE_LT(disagreement(ops::convolveThroughSpectra(x, weight, bias), expected, {x, weight, bias}), 1e-4);
        }
    }

    void theGatherByChannel() {
        const Tensor x = input({2, 5, 7, 13}), graphs = input({2, 5, 5, 13});
        QCOMPARE_LT(disagreement(ops::gatherByChannel(x, graphs), ops::plain::gatherByChannel(x, graphs), {x, graphs}),
                    1e-5);
    }

    void oneAbsentPersonStandsForAll() {
        for (testing::NetworkCase tried : testing::networkCases(testing::Scale::Tiny)) {
            if (!tried.spec.sizes.contains("people")) continue;
            // Those who are all but absent are each worked out.
            const auto outcomeWith = [&](float absent) {
                TrainingPlan plan = tried.plan();
                plan.batches = [&](std::span<const Draw> draws) {
                    NamedTensors inputs = toTensors(tried.inputs(draws));
                    for (const auto& [name, input] : inputs)
                        input.slice(0, 2).select(2, 1).fill_(absent);
                    return toArrays(inputs);
                };
                const auto network = kinelensEngine()->createNetwork(tried.spec, 0);
                const auto trainer = kinelensEngine()->createTrainer(*network, plan);
                trainer->step(0, {});
                NamedArrays outcome = trainer->state();
                outcome.merge(network->infer(plan.batches(std::vector<Draw>{{0}, {1}, {2}, {3}, {4}}), false, {}));
                return outcome;
            };
            const NamedArrays shared = outcomeWith(0), apart = outcomeWith(1e-30F);
            for (const char* prefix : {testing::gradientPrefix, "block2.", "logits"})
                QVERIFY2(testing::distance(shared, apart, prefix) < 1e-3, (tried.spec.architecture + prefix).c_str());
        }
    }
};

KINELENS_TEST(KernelsTest);
#include "kernels_test.moc"
