#pragma once

#include "core/streams/stream.h"

#include <QJsonObject>
#include <QRectF>
#include <QStringList>

#include <vector>

namespace kinelens {

/// What one layer of a model, or all together, attended to in one stream.
struct Explanation {
    QString title;             ///< Such as "Block 3".
    QString kind;              ///< Of that stream.
    QString measure;           ///< What the weights are, for legends.
    std::vector<float> frames; ///< One for each frame of the stream. NaN where the model did not look.
    std::vector<float> parts;  ///< For skeletons, people x joints; for events, nodes or pixels. NaN likewise.
    std::vector<float> channels;
    QSize partsAsPicture;                         ///< If they are pixels.
    QRectF partsArea{0, 0, 1, 1};                 ///< What those cover, in shares of the stream's picture.
    std::vector<TimeRange> partSpans;             ///< If they are a picture for each of these spans of the stream.
    std::vector<std::array<QRectF, 4>> partTiles; ///< If those are of two by two tiles: what each covers.
    QJsonObject input; ///< The settings by which a view can make what the model got from the stream.

    /// A class's probability at each frame of the stream. NaN where the model did not look.
    struct ClassCurve {
        qsizetype index = 0; ///< Among the run's classes.
        QString name;
        std::vector<float> values;
    };
    QList<ClassCurve> curves;

    /// How much each part of the first person passes to each other one, from x to.
    struct Graph {
        QStringList names;
        std::vector<int> parts; ///< Where each of those is among the stream's parts.
        std::vector<float> weights;
        bool directedEdges = false; ///< The network keeps features on the edges, which have a source and a target.
    } graph;
};

/// The first layer, with the mean of all their frames and parts.
Explanation meanOf(const QList<Explanation>& layers, const QString& title);

} // namespace kinelens
