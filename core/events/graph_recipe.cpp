#include "core/events/graph_recipe.h"

#include "core/events/downsampling.h"

#include <QJsonArray>

namespace kinelens {

GraphRecipe GraphRecipe::fromJson(const QJsonObject& settings) {
    GraphRecipe recipe;
    recipe.box = settings[u"box"].toInteger();
    recipe.nodes = settings[u"nodes"].toInteger(recipe.nodes);
    recipe.radius = static_cast<float>(settings[u"radius"].toDouble());
    recipe.timeWeight = static_cast<float>(settings[u"time_weight"].toDouble(1));
    for (const auto cell : settings[u"cells"].toArray())
        recipe.cells.push_back(cell.toInt());
    if (settings.contains(u"last_cell")) recipe.cells.push_back(settings[u"last_cell"].toInt());
    recipe.lastKeepsTime = settings[u"keep_time"].toBool();
    return recipe;
}

GraphStages GraphRecipe::build(std::span<const CubeEvent> events, const QTransform& placing, std::uint64_t seed) const {
    constexpr qsizetype mostNodes = 1 << 17;
    const auto boxLeaving = [&](qsizetype most) {
        const auto boxes = static_cast<qsizetype>(std::bit_floor<std::size_t>(most)); // every cut halves
        return std::max<qsizetype>(1, (std::ssize(events) + boxes - 1) / boxes);
    };
    GraphStages stages{.box = box > 0 ? std::max(box, boxLeaving(mostNodes)) : boxLeaving(nodes)};
    const float depth = flat ? 0 : cubeSide;
    Random random{seed};
    stages.events =
        downsample(events, stages.box,
                   {.pixel = {std::hypotf(placing.m11(), placing.m12()), std::hypotf(placing.m21(), placing.m22())},
                    .clip = depth * timeWeight},
                   random);

    std::vector<QVector3D> places;
    places.reserve(stages.events.size());
    for (const CubeEvent event : stages.events)
        places.emplace_back(placing.map(QPointF(event.x, event.y))).setZ(event.t * depth);
    // Nodes then have about as many neighbours, however many they are.
    const auto spacing =
        static_cast<float>(std::pow(std::max<std::size_t>(1, places.size()), flat ? -1 / 2.0 : -1 / 3.0));
    stages.radius = radius > 0 ? radius : (flat ? 1 : 0.625F) * cubeSide * spacing;
    stages.graph = radiusGraph(std::move(places), stages.radius, timeWeight);
    for (std::size_t stage = 0; stage < cells.size(); ++stage)
        stages.pooled.push_back(pool(stages.at(stage), gridAfter(stage)));
    return stages;
}

} // namespace kinelens
