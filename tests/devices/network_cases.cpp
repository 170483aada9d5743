#include "tests/devices/network_cases.h"

#include "core/base/random.h"

namespace kinelens::testing {
namespace {

using engine::Draw;
using engine::NetworkSpec;
using Draws = std::span<const Draw>;

constexpr std::int64_t classes = 10, joints = 25;

/// A row of this shape for each draw, with values from 0 to `highest`.
template <typename Value = float>
Array noise(Draws draws, Shape shape, double highest = 1, std::uint64_t key = 0) {
    shape.insert(shape.begin(), std::ssize(draws));
    Array array = Array::filled<Value>(shape);
    for (std::int64_t row = 0; row < std::ssize(draws); ++row) {
        Random random{draws[row].sample, key};
        const double scale = random.uniform(0.3, 1) * highest; // samples that are all alike would upset the norms
        for (Value& value : array.row<Value>(row))
            value = static_cast<Value>(random.uniform(0, scale));
    }
    return array;
}

Array counting(const Shape& shape, const std::function<std::int64_t(std::int64_t)>& valueAt = std::identity()) {
    Array array = Array::filled<std::int64_t>(shape);
    for (std::int64_t index = 0; std::int64_t& value : array.values<std::int64_t>())
        value = valueAt(index++);
    return array;
}

NetworkCase skeletonCase(const std::string& name, bool tiny) {
    const std::array<Draw, 3> three{{{0}, {1}, {2}}};
    const std::int64_t frames = tiny ? 8 : 64;
    const NetworkSpec spec{
        .architecture = name,
        .classes = classes,
        .sizes = {{"widths", tiny ? Shape{16, 32} : Shape{64, 64, 64, 64, 128, 128, 128, 256, 256, 256}},
                  {"strides", tiny ? Shape{1, 2} : Shape{1, 1, 1, 1, 2, 1, 1, 2, 1, 1}},
                  {"people", {2}},
                  {"channels", {3}}},
        .constants = {{"graph", noise(std::span(three).first(name.starts_with("dg") ? 2 : 3), {joints, joints}, 0.1)}}};
    return {spec, tiny ? 8 : 32, [=](Draws draws) {
                return NamedArrays{{"skeleton", noise(draws, {frames, 2, joints, 3})},
                                   {"bones", noise(draws, {frames, 2, joints, 3}, 1, 1)}};
            }};
}

/// Rings in which a node has the next four for neighbours. Each stage pools them evenly into the next count.
NamedArrays rings(Draws draws, std::int64_t slices, const Shape& nodes) {
    constexpr std::int64_t degree = 4;
    const std::int64_t graphs = std::ssize(draws) * slices;
    NamedArrays inputs{{"nodes", noise(draws, {slices * nodes[0], 2})}};
    inputs["nodes"].reshape({graphs * nodes[0], 2});
    for (std::size_t stage = 0; stage + 1 < nodes.size(); ++stage) {
        const std::int64_t each = nodes[stage], all = graphs * each, next = nodes[stage + 1];
        const std::string prefix = "stage" + std::to_string(stage) + '.';
        inputs[prefix + "first_nodes"] = counting({graphs + 1}, [=](auto graph) { return graph * each; });
        inputs[prefix + "first_edges"] = counting({all + 1}, [](auto node) { return node * degree; });
        inputs[prefix + "sources"] = counting({all * degree}, [=](auto edge) {
            return edge / degree / each * each + (edge / degree + edge % degree + 1) % each;
        });
        inputs[prefix + "positions"] = noise(draws, {slices * each, 3}, 0.5, stage + 1);
        inputs[prefix + "positions"].reshape({all, 3});
        inputs[prefix + "clusters"] = counting({all}, [=](auto node) { return node * next / each; });
        inputs[prefix + "cluster_count"] = Array::filled({1}, graphs * next);
    }
    return inputs;
}

NetworkCase graphCase(bool flat, bool tiny) {
    const std::int64_t slices = flat ? 4 : 1;
    const Shape nodes = tiny ? Shape{64, 32, 16} : Shape{2048, 1024, 256, 64, 16};
    const NetworkSpec spec{.architecture = flat ? "2dgraph-3dcnn" : "ev-gait-3dgraph",
                           .classes = classes,
                           .sizes = {{"widths", tiny ? Shape{8, 16} : Shape{64, 128, 256, 512}},
                                     {"volume_widths", tiny ? Shape{16} : Shape{256, 512}},
                                     {"hidden", {tiny ? 16 : 1024}},
                                     {"channels", {2}},
                                     {"kernel", {flat ? 3 : 5}},
                                     {"residual", {1}},
                                     {"even_start", {1}},
                                     {"slots", {16}},
                                     {"side", {4}},
                                     {"slices", {slices}}}};
    return {spec, tiny ? 8 : 16, [=](Draws draws) { return rings(draws, slices, nodes); }};
}

NetworkCase imageCase(bool recurrent, bool tiny) {
    const std::int64_t side = tiny ? 16 : 128;
    const NetworkSpec spec{.architecture = recurrent ? "lstm-cnn" : "ev-gait-img",
                           .classes = classes,
                           .sizes = {{"widths", tiny ? Shape{8, 16} : Shape{64, 128, 256, 512}},
                                     {"strides", {2, 2, 2, 2}},
                                     {"hidden", tiny ? Shape{32, 16} : Shape{1024, 512}},
                                     {"side", {side}},
                                     {"channels", {4}},
                                     {"norm", {0}},
                                     {"grid", {recurrent ? 2 : 8}},
                                     {"kernel", {3}},
                                     {"blocks", {2}}}};
    return {spec, 32,
            [=](Draws draws) { return NamedArrays{{"images", noise(draws, {recurrent ? 4 : 1, side, side, 4})}}; }};
}

NetworkCase videoCase(const std::string& name, bool tiny) {
    const std::int64_t side = !tiny ? 224 : (name == "vgg16" ? 32 : 64), window = tiny ? 2 : 16;
    const NetworkSpec spec{.architecture = name,
                           .classes = classes,
                           .sizes = {{"hidden", {tiny ? 16 : 1024}},
                                     {"fc", {tiny ? 32 : 4096}},
                                     {"last_fc", {6}},
                                     {"side", {side}},
                                     {"random", {1}},
                                     {"frozen", {0}},
                                     {"norm", {0}},
                                     {"bfloat16", {0}}},
                           .rates = {{"fc_dropout", 0}}};
    return {spec, tiny ? 2 : 4, [=](Draws draws) {
                const std::int64_t clips = std::ssize(draws);
                Array pictures = noise<std::uint8_t>(draws, {window, side, side, 3}, 255);
                pictures.reshape({clips * window, side, side, 3});
                return NamedArrays{
                    {"pictures", pictures}, {"windows", counting({clips, window})}, {"clips", counting({clips})}};
            }};
}

} // namespace

engine::TrainingPlan NetworkCase::plan() const {
    engine::TrainingPlan plan{.batches = inputs, .batchSize = batch, .schedule = {.epochs = 1000, .rate = 0.001}};
    for (std::int64_t sample = 0; sample < batch; ++sample)
        plan.labels.push_back(sample % classes);
    return plan;
}

std::vector<NetworkCase> networkCases(Scale scale) {
    const bool tiny = scale == Scale::Tiny;
    std::vector cases{graphCase(false, tiny), graphCase(true, tiny), imageCase(false, tiny), imageCase(true, tiny)};
    for (const char* name : {"agcnnet", "aagcn", "agcn", "dgcnnet", "dgnn", "stgcn", "stgcnpp", "ctrgcn"})
        cases.push_back(skeletonCase(name, tiny));
    for (const char* name : {"vgg16", "zfnet", "resnet18"})
        cases.push_back(videoCase(name, tiny));
    return cases;
}

double distance(const NamedArrays& actual, const NamedArrays& expected, const std::string& prefix) {
    double apart = 0, length = 0;
    for (const auto& [name, array] : expected) {
        if (!name.starts_with(prefix)) continue;
        const std::span<const float> found = arrayNamed(actual, name).values();
        for (std::size_t index = 0; const double value : array.values()) {
            apart += std::pow(found[index++] - value, 2);
            length += value * value;
        }
    }
    return std::sqrt(apart / length);
}

} // namespace kinelens::testing
