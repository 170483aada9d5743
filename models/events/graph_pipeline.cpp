#include "models/events/graph_pipeline.h"

#include "core/events/graph_recipe.h"
#include "core/parallel.h"

#include <QJsonArray>

namespace kinelens {
namespace {

template <typename T>
Array rowsOf(std::vector<T> values, std::int64_t width = 0) {
    const auto count = std::ssize(values);
    return {width == 0 ? Shape{count} : Shape{count / width, width}, std::move(values)};
}

class GraphPipeline final : public EventPipeline {
public:
    GraphPipeline(const Recipe& recipe, const QJsonObject& inputShape)
        : EventPipeline(recipe, inputShape), graphs_(GraphRecipe::fromJson(recipe.settings)),
          slices_(setting(u"slices").toInteger(1)),
          twoChannels_(recipe.settings.contains(u"slices") || setting(u"with_ones").toBool()) {
        graphs_.flat = recipe.settings.contains(u"slices");
        const qsizetype layers = setting(u"widths").toArray().size();
        if (std::ssize(graphs_.cells) != layers)
            refuse(u"widths has %1, so cells needs %2 before last_cell."_s.arg(counted(layers, u"value"_s),
                                                                               QString::number(layers - 1)));
        constexpr qint64 mostFeatures = 1 << 20;
        if (!graphs_.flat && lastGrid().cells() * setting(u"widths").toArray().last().toInteger() > mostFeatures)
            refuse(u"A last_cell of %1 leaves too many features for a linear layer. Choose a larger one."_s.arg(
                lastGrid().cell));
    }

    engine::NetworkSpec network(qsizetype classes) const override {
        engine::NetworkSpec spec = specOf(classes);
        spec.sizes["channels"] = {channels()};
        spec.sizes["slots"] = {lastGrid().cells()};
        spec.sizes["side"] = {lastGrid().side()};
        return spec;
    }

    NamedArrays collate(std::span<const Showing> batch) const override {
        std::vector<GraphStages> graphs(batch.size() * slices_);
        parallelFor(std::ssize(batch), [&](qsizetype index) {
            const ShownEvents shown = show(batch[index]);
            for (qsizetype slice = 0; slice < slices_; ++slice)
                graphs[index * slices_ + slice] = graphs_.build(shown.slice(slice, slices_), shown.placing, shown.seed);
        });
        std::vector<NamedArrays> stages(graphs_.cells.size());
        parallelFor(std::ssize(stages), [&](qsizetype stage) { stages[stage] = arraysOf(graphs, stage); });
        NamedArrays inputs{{"nodes", featuresOf(graphs)}};
        for (NamedArrays& stage : stages)
            inputs.merge(stage);
        return inputs;
    }

    QList<Explanation> explain(const Sample& shown, const NamedArrays& outputs) const override {
        const auto& sample = dynamic_cast<const EventSample&>(shown);
        if (graphs_.flat) return explainMaps(sample, outputs);
        const GraphStages stages = graphs_.build(sample.cube.events, sample.placing);
        std::vector<int> ancestors(stages.events.size()); // of the first graph's nodes, in the stage at hand
        std::ranges::iota(ancestors, 0);
        QList<Explanation> layers, onFirstGraph;
        for (std::size_t stage = 0; stage <= stages.pooled.size(); ++stage) {
            Explanation& layer = layers.emplaceBack(
                explanation(stage == 0 ? u"Graph"_s : u"Pooling %1, by %2"_s.arg(stage).arg(graphs_.cells[stage - 1])));
            layer.input[u"stage"] = static_cast<int>(stage);
            if (stage < stages.pooled.size())
                layer.parts.assign_range(arrayNamed(outputs, "stage" + std::to_string(stage)).values());
            else
                for (const int cell : stages.pooled.back().cells)
                    layer.parts.push_back(arrayNamed(outputs, "slots").values()[cell]);
            std::vector<float> weights;
            for (int& node : ancestors) {
                if (stage > 0) node = stages.pooled[stage - 1].clusters[node];
                weights.push_back(layer.parts[node]);
            }
            layer.frames = sample.ontoFrames(stages.events, [&](std::size_t node) { return weights[node]; });
            onFirstGraph.emplaceBack(layer).parts = std::move(weights);
        }
        layers.prepend(meanOf(onFirstGraph, u"All stages"_s));
        return layers;
    }

private:
    VoxelGrid lastGrid() const { return graphs_.gridAfter(graphs_.cells.size() - 1); }
    std::int64_t channels() const { return twoChannels_ ? 2 : 1; }

    Array featuresOf(const std::vector<GraphStages>& graphs) const {
        std::vector<float> values;
        for (const GraphStages& stages : graphs)
            for (const CubeEvent event : stages.events) {
                const auto on = static_cast<float>(event.on);
                if (twoChannels_) values.push_back(graphs_.flat ? 1 - on : 1);
                values.push_back(graphs_.flat ? on : 2 * on - 1);
            }
        return rowsOf(std::move(values), channels());
    }

    /// Each graph is scaled by its own longest edge and pooled on a fixed grid, so none depends on its batch.
    NamedArrays arraysOf(const std::vector<GraphStages>& graphs, std::size_t stage) const {
        std::vector<std::int64_t> firstNodes{0}, firstEdges{0}, sources, clusters;
        std::vector<float> positions;
        sources.reserve(std::transform_reduce(graphs.begin(), graphs.end(), std::size_t{0}, std::plus<>(),
                                              [&](const GraphStages& one) { return one.at(stage).neighbours.size(); }));
        std::int64_t clusterCount = 0;
        const bool isLast = stage + 1 == graphs_.cells.size();
        for (const GraphStages& stages : graphs) {
            const EventGraph& graph = stages.at(stage);
            const PooledGraph& next = stages.pooled[stage];
            const float scale = 0.5F / std::max(graph.reach(), 0.01F);
            for (qsizetype node = 0; node < std::ssize(graph.nodes); ++node) {
                for (int axis = 0; axis < 3; ++axis)
                    positions.push_back(graph.nodes[node][axis] * scale);
                for (const int neighbour : graph.neighboursOf(node))
                    sources.push_back(firstNodes.back() + neighbour);
                firstEdges.push_back(std::ssize(sources));
                clusters.push_back(clusterCount + (isLast ? next.cells[next.clusters[node]] : next.clusters[node]));
            }
            firstNodes.push_back(std::ssize(clusters));
            clusterCount += isLast ? lastGrid().cells() : std::ssize(next.cells);
        }
        const std::string prefix = "stage" + std::to_string(stage) + '.';
        NamedArrays arrays;
        arrays[prefix + "first_nodes"] = rowsOf(std::move(firstNodes));
        arrays[prefix + "first_edges"] = rowsOf(std::move(firstEdges));
        arrays[prefix + "sources"] = rowsOf(std::move(sources));
        arrays[prefix + "positions"] = rowsOf(std::move(positions), 3);
        arrays[prefix + "clusters"] = rowsOf(std::move(clusters));
        arrays[prefix + "cluster_count"] = rowsOf(std::vector{clusterCount});
        return arrays;
    }

    GraphRecipe graphs_;
    qsizetype slices_;
    bool twoChannels_;
};

} // namespace

std::unique_ptr<Pipeline> makeGraphPipeline(const Recipe& recipe, const QJsonObject& inputShape) {
    return std::make_unique<GraphPipeline>(recipe, inputShape);
}

} // namespace kinelens
