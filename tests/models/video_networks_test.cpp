#include "core/json.h"
#include "models/engine/networks/picture_convolution.h"
#include "models/model.h"
#include "models/video/shot_plan.h"
#include "tests/support/gradients.h"
#include "tests/support/properties.h"
#include "tests/support/test_support.h"

using namespace kinelens;
using namespace kinelens::engine;
using namespace kinelens::testing;

class VideoNetworksTest : public QObject, RandomTensors {
    Q_OBJECT

    static QJsonObject settingsOf(const QString& preset, const QJsonObject& changes = {}) {
        return overlaid(models().get(u"lrdcn"_s).preset(preset), changes);
    }

    static std::unique_ptr<Network> networkOf(const QJsonObject& settings, qsizetype classes = 3) {
        const auto pipeline = models().get(u"lrdcn"_s).makePipeline({.input = u"rgb"_s, .settings = settings}, {});
        return kinelensEngine()->createNetwork(pipeline->network(classes), 0);
    }

    static QJsonObject small(const QJsonObject& changes = {}) {
        return overlaid(
            settingsOf(u"quick"_s,
                       {{u"weights"_s, u"random"_s}, {u"bfloat16"_s, false}, {u"hidden"_s, QJsonArray{8, 8}}}),
            changes);
    }

    static Array pictures(std::int64_t count, std::uint64_t seed = 0) {
        Array array = Array::filled<std::uint8_t>({count, 64, 64, 3});
        Random draws{seed};
        std::ranges::generate(array.values<std::uint8_t>(), [&] { return draws.next(); });
        return array;
    }

    static Array integers(Shape shape, std::vector<std::int64_t> values) {
        return {std::move(shape), std::move(values)};
    }

    static std::vector<qsizetype> counting(qsizetype count) {
        std::vector<qsizetype> frames(count);
        std::ranges::iota(frames, 0);
        return frames;
    }

private Q_SLOTS:
    void thePapersNetworkIsVgg16ToFc6AndAnLstm() {
        constexpr std::int64_t convolutions = 14'714'688, fc6 = 25'088L * 4096 + 4096,
                               lstm = 4L * 1024 * (4096 + 1024 + 1);
        QCOMPARE(networkOf(settingsOf(u"paper"_s), 101)->parameterCount(), convolutions + fc6 + lstm + 1025L * 101);
    }

    void theFusedConvolutionIsThePlainOneAndFollowsItsWeights() {
        // The wide one goes through spectra.
        for (const PictureConvolution::Shape sizes :
             {PictureConvolution::Shape{5, 7, 3, 2}, {5, 7, 3, 2, false}, {64, 16}}) {
            PictureConvolution layer(sizes, &random);
            const at::NoGradGuard noGradients;
            const auto channelsLast = [&](at::IntArrayRef shape) {
                return random.normal(shape, 1).contiguous(at::MemoryFormat::ChannelsLast);
            };
            const Tensor x = channelsLast({at::get_num_threads(), sizes.inputs, 25, 24});
            const Tensor skip = channelsLast(layer.plain(x).sizes());
            for (int change = 0; change < 2; ++change) {
                for (const Tensor& values : {layer.weight, layer.bias, layer.named_buffers()["scale"]})
                    values.copy_(random.normal(values.sizes(), 1));
                QVERIFY(layer.forward(x).allclose(layer.plain(x), 1e-3, 5e-3));
                QVERIFY(layer.forward(x, skip).allclose(layer.plain(x, skip), 1e-3, 5e-3));
            }
        }
    }

    void bfloat16KeepsTheFeatures() {
        const auto featuresWith = [](bool halves) {
            return toTensor(networkOf(small({{u"bfloat16"_s, halves}}))
                                ->infer({{"pictures", pictures(2)}}, false, {})
                                .at("features"));
        };
        QCOMPARE_LT(((featuresWith(true) - featuresWith(false)).norm() / featuresWith(false).norm()).item<double>(),
                    0.02);
    }

    void sharedFramesGiveTheMeanOfSeparateWindows() {
        const auto network = networkOf(small());
        const auto logitsOf = [&](const Array& windows, const Array& clips) {
            return toTensor(
                network->infer({{"pictures", pictures(4)}, {"windows", windows}, {"clips", clips}}, false, {})
                    .at("logits"));
        };
        const Array windows = integers({2, 3}, {0, 1, 2, 1, 2, 3});
        const Tensor apart = logitsOf(windows, integers({2}, {0, 1}));
        QVERIFY(apart[1].allclose(logitsOf(integers({1, 3}, {1, 2, 3}), integers({1}, {0}))[0], 1e-4, 1e-5));
        QVERIFY(logitsOf(windows, integers({2}, {0, 0}))[0].exp().allclose(apart.softmax(1).mean(0), 1e-4, 1e-5));
    }

    void gradCamWeighsTheMapsByTheChosenClass() {
        const auto network = networkOf(small({{u"hidden"_s, QJsonArray()}, {u"norm"_s, false}}));
        const NamedArrays scored = network->infer(
            {{"pictures", pictures(2)}, {"windows", integers({1, 2}, {0, 1})}, {"clips", integers({1}, {0})}}, true,
            {});
        // With no LSTM, each frame's gradient is its share of that class's row.
        const Tensor row = toTensor(network->weights().at(classifierWeight))[toTensor(scored.at("logits")).argmax()];
        QVERIFY(toTensor(scored.at("feature_gradients"))[1].allclose(row / 2));
        // Under gradients that are all 1, a map's mean is its features' sum over its pixels.
        const Tensor maps = toTensor(
            network->infer({{"pictures", pictures(2)}, {"feature_gradients", Array::filled({2, 512}, 1.0F)}}, true, {})
                .at("grad_cam"));
        QVERIFY(maps.sum({1, 2}).allclose(
            toTensor(network->infer({{"pictures", pictures(2)}}, false, {}).at("features")).sum(1), 1e-4));
    }

    void aBatchInPartsTakesTheSameStep() {
        const auto stepped = [](std::int64_t atOnce) {
            const auto network =
                networkOf(small({{u"frozen"_s, false}, {u"norm"_s, false}, {u"dropout"_s, 0}, {u"fc_dropout"_s, 0}}));
            const auto batches = [](std::span<const Draw> draws) {
                NamedArrays inputs;
                for (std::int64_t index = 0; const Draw& draw : draws) {
                    inputs["pictures"].append(pictures(1, draw.sample));
                    inputs["windows"].append(integers({1, 1}, {index}));
                    inputs["clips"].append(integers({1}, {index++}));
                }
                return inputs;
            };
            const Tensor before = toTensor(network->weights().at("backbone.conv1.weight"));
            kinelensEngine()
                ->createTrainer(*network, {.labels = {0, 1, 2}, .batches = batches, .atOnce = atOnce})
                ->step(0, {});
            return toTensor(network->weights().at("backbone.conv1.weight")) - before;
        };
        QCOMPARE_LT(((stepped(2) - stepped(0)).norm() / stepped(0).norm()).item<double>(), 0.01);
    }

    void windowsAreThePapersAndEachFrameIsShotOnce() {
        const ShotPlan plan = Cutting(settingsOf(u"paper"_s)).plan(counting(116), {320, 240});
        QCOMPARE(plan.windows.size(), 16 * ((116 - 16) / 8 + 1));
        QCOMPARE(plan.shots.size(), 112);
        QVERIFY(rc::check([] {
            const Cutting cutting(settingsOf(u"quick"_s));
            const std::vector<qsizetype> frames =
                counting(*rc::gen::withSize([](int size) { return rc::gen::inRange(2, 3 + size * size / 8); }));
            const ShotPlan cut = cutting.plan(frames, {1080, 1920});
            RC_ASSERT(std::ranges::adjacent_find(cut.shots, {}, &Shot::frame) == cut.shots.end());
            RC_ASSERT(frames.size() > 400 || cut.shots.size() == frames.size());
            Random draws{frames.size()};
            const std::vector<std::int64_t> window = cutting.drawWindow(cut, draws);
            RC_ASSERT(cut.shots.at(window.back()).frame - cut.shots.at(window.front()).frame <= 30);
            RC_ASSERT(cutting.drawShots(frames, {64, 48}, draws).back().frame < std::ssize(frames));
        }));
    }

    void cropsAreTenSizesAtCornersAndCentre() {
        const Cutting cutting(settingsOf(u"paper"_s));
        Random draws{0};
        std::set<std::array<int, 2>> sizes;
        std::set<int> lefts;
        for (int draw = 0; draw < 500; ++draw) {
            const QRect crop =
                QTransform::fromScale(340, 256).mapRect(cutting.drawCrop({320, 240}, draws).area).toRect();
            sizes.insert({crop.width(), crop.height()});
            if (crop.width() == 168) lefts.insert(crop.left());
        }
        QCOMPARE(sizes.size(), 10);
        QCOMPARE(lefts, (std::set{0, 86, 172}));
    }
};

KINELENS_TEST(VideoNetworksTest);
#include "video_networks_test.moc"
