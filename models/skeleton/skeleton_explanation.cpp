#include "models/skeleton/skeleton_explanation.h"

namespace kinelens {
namespace {

/// One block's arrays, each with a row for each of the network's people.
struct Block {
    std::vector<float> joints;
    std::vector<float> frames;
    std::vector<float> graphs;
};

void addShare(std::vector<float>& mean, const std::vector<float>& values, std::size_t count) {
    mean.resize(values.size());
    for (std::size_t at = 0; at < values.size(); ++at)
        mean[at] += values[at] / static_cast<float>(count);
}

/// A frame of the clip takes the mean of the input frames nearest to it: one, or several if the clip was looped.
std::vector<float> ontoFrames(const SkeletonSample& sample, const std::vector<float>& weights,
                              const std::vector<double>& positions) {
    std::vector<float> frames(sample.streamFrames, missingValue);
    for (qsizetype frame = 0; frame < sample.skeletons.frames(); ++frame) {
        const auto distance = [&](double position) { return std::abs(position - static_cast<double>(frame)); };
        const double reach = std::max(0.5, distance(std::ranges::min(positions, {}, distance)));
        float sum = 0, count = 0;
        for (qsizetype at = 0; at < sample.skeletons.people * std::ssize(positions); ++at)
            if (distance(positions[at % std::ssize(positions)]) <= reach) {
                sum += weights[at];
                ++count;
            }
        frames[sample.sourceFrames[frame]] = sum / count;
    }
    return frames;
}

Explanation ontoStream(const SkeletonSample& sample, const Block& block, const std::vector<double>& positions,
                       const GraphArchitecture& architecture) {
    const qsizetype joints = sample.skeletons.joints();
    Explanation explanation{.measure =
                                architecture.gated ? u"attention (gate, 0 to 1)"_s : u"activation (mean output)"_s,
                            .frames = ontoFrames(sample, block.frames, positions),
                            .parts = std::vector(sample.streamPeople * sample.streamJoints, missingValue),
                            .graph = {.names = sample.skeletons.layout->joints,
                                      .weights = {std::from_range, block.graphs | std::views::take(joints * joints)},
                                      .directedEdges = architecture.takesBones}};
    for (qsizetype at = 0; at < sample.skeletons.people * joints; ++at) {
        const auto part =
            static_cast<int>(sample.sourcePeople[at / joints] * sample.streamJoints + sample.sourceJoints[at % joints]);
        if (!std::ranges::contains(sample.skeletons.invented, at % joints)) explanation.parts[part] = block.joints[at];
        if (at < joints) explanation.graph.parts.push_back(part);
    }
    if (architecture.outside) {
        explanation.measure = u"saliency (gradient times input)"_s;
        explanation.graph = {};
    }
    return explanation;
}

} // namespace

QList<Explanation> explainBlocks(const SkeletonSample& sample, const NamedArrays& outputs,
                                 const std::vector<double>& positions, const GraphArchitecture& architecture) {
    const auto nameOf = [](std::size_t block, const char* what) { return "block" + std::to_string(block) + what; };
    std::size_t blocks = 0;
    while (outputs.contains(nameOf(blocks + 1, ".joint")))
        ++blocks;

    QList<Explanation> layers;
    Block mean;
    for (std::size_t index = 1; index <= blocks; ++index) {
        const auto read = [&](const char* what) {
            return std::vector(std::from_range, arrayNamed(outputs, nameOf(index, what)).values());
        };
        const Block block{.joints = read(".joint"),
                          .frames = read(".frame"),
                          .graphs = architecture.outside ? std::vector<float>() : read(".graph")};
        for (const auto member : {&Block::joints, &Block::frames, &Block::graphs})
            addShare(mean.*member, block.*member, blocks);
        Explanation& layer = layers.emplaceBack(ontoStream(sample, block, positions, architecture));
        layer.title = u"Block %1"_s.arg(index);
        layer.channels = read(".channel");
        layer.channels.resize(arrayNamed(outputs, nameOf(index, ".channel")).shape().back());
    }
    if (architecture.outside) {
        layers.first().title = u"Input"_s;
        return layers;
    }
    layers.prepend(ontoStream(sample, mean, positions, architecture));
    layers.first().title = u"All blocks"_s;
    return layers;
}

} // namespace kinelens
