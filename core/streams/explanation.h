#pragma once

#include <QStringList>

#include <vector>

namespace kinelens {

/// What one layer of a model, or all together, attended to in one stream.
struct Explanation {
    QString title;             ///< Such as "Block 3".
    QString measure;           ///< What the weights are, for legends.
    std::vector<float> frames; ///< One for each frame of the stream. NaN where the model did not look.
    std::vector<float> parts;  ///< For skeletons, people x joints. NaN likewise.
    std::vector<float> channels;

    /// How much each part of the first person passes to each other one, from x to.
    struct Graph {
        QStringList names;
        std::vector<int> parts; ///< Where each of those is among the stream's parts.
        std::vector<float> weights;
        bool directedEdges = false; ///< The network keeps features on the edges, which have a source and a target.
    } graph;
};

} // namespace kinelens
