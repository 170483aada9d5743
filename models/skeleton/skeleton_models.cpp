#include "models/skeleton/skeleton_models.h"

#include "core/skeleton/conversion.h"
#include "core/skeleton/recorded_skeletons.h"
#include "models/skeleton/skeleton_pipeline.h"

namespace kinelens {
namespace {

QList<Setting> skeletonSettings() {
    using enum Setting::Type;
    const auto choice = [](const QString& name, const QString& help, const QStringList& choices) {
        return Setting{.name = name, .help = help, .type = Choice, .choices = choices};
    };
    QList<Setting> inherited{
        {u"widths"_s, u"Channels in each block"_s, Integers, 8, 2048},
        {u"strides"_s, u"Stride over time in each block"_s, Integers, 1, 4},
        {u"people"_s, u"The most people taken from a clip"_s, Integer, 1, 16},
        {u"frames"_s, u"Frames that the network sees"_s, Integer, 2, 3000},
        choice(u"sampling"_s, u"Spread the frames over the clip, or loop it at its own speed"_s,
               {u"spread"_s, u"repeat"_s}),
        choice(u"centre"_s,
               u"Centre on the spine in the first frame; in each; or in each, with its path in the root joint"_s,
               {u"first"_s, u"each"_s, u"path"_s}),
        choice(u"align"_s, u"Turn the body to face forwards, or lay spine and shoulders on the axes"_s,
               {u"none"_s, u"facing"_s, u"body"_s}),
        {u"resize"_s, u"Scale every body to one size"_s, Switch},
        {u"with_motion"_s, u"Give the input's change from frame to frame beside it"_s, Switch},
    };
    for (Setting& setting : inherited)
        setting.inherited = true;
    return inherited +
           QList<Setting>{
               {u"rotate"_s, u"Random turn about the vertical in training, in degrees"_s, Real, 0, 180},
               {u"tilt"_s, u"Random tilt in training, in degrees"_s, Real, 0, 90},
               {u"stretch"_s, u"Random change of scale along each axis in training"_s, Real, 0, 0.9},
               {u"jitter"_s, u"Random misplacement of each joint in training, in metres"_s, Real, 0, 1},

               {u"crop"_s, u"Training sees a random span of at least this share of a clip"_s, Real, 0.05, 1},
               {u"warp"_s, u"Random change of pace along a clip in training, as a share at each end"_s, Real, 0, 1},
               {u"dropout"_s, u"Share of each block's outputs dropped in training"_s, Real, 0, 0.9},
               {u"freeze_graph"_s, u"Epochs before the learned graphs may change"_s, Integer, 0, 100'000},
           };
}

/// Clips of several layouts can train together on the one of those for which fewest joints are invented.
QJsonObject measureSkeletons(const QList<const StreamInfo*>& streams, const QJsonObject& settings) {
    QList<const Layout*> found;
    QStringList names;
    int people = 1;
    const QJsonValue coordinates = streams.first()->details[u"coordinates"];
    for (const StreamInfo* stream : streams) {
        if (stream->details[u"coordinates"] != coordinates)
            refuse(u"The clips mix 2D and 3D skeletons. Choose clips of one kind."_s);
        people = std::max(people, stream->details[u"people"].toInt());
        if (const Layout* layout = &layoutOf(stream->details); !found.contains(layout)) {
            found << layout;
            names << layout->name;
        }
    }
    const auto inventionsFor = [&](const Layout* shared) {
        std::size_t count = 0;
        for (const Layout* other : std::as_const(found)) {
            const Conversion* conversion = Conversion::between(*other, *shared);
            if (conversion == nullptr) return std::numeric_limits<std::size_t>::max();
            count += conversion->invented().size();
        }
        return count;
    };
    if (const Layout* shared = std::ranges::min(found, {}, inventionsFor);
        inventionsFor(shared) < std::numeric_limits<std::size_t>::max()) {
        QJsonObject shape = shared->reference();
        shape[u"people"] = std::min(people, settings[u"people"].toInt());
        shape[u"coordinates"] = coordinates;
        return shape;
    }
    refuse(u"The clips mix the joint layouts %1. Choose clips of one, or import them with one layout."_s.arg(
        someOf(names)));
}

} // namespace

Model skeletonModel(const QString& name, const QString& summary, const GraphArchitecture& architecture) {
    QStringList inputs{u"joint"_s,       u"bone"_s,          u"joint-motion"_s,
                       u"bone-motion"_s, u"joint-rotated"_s, u"bone-rotated"_s};
    if (architecture.takesBones) inputs = inputs.filter(u"joint");
    QList<Setting> settings = skeletonSettings();
    if (architecture.outside)
        settings.removeIf([](const Setting& setting) {
            return QStringList{u"widths"_s, u"strides"_s, u"freeze_graph"_s}.contains(setting.name);
        });
    return {.name = name,
            .summary = summary,
            .streamKind = skeletonKindName,
            .inputs = inputs,
            .ownSettings = settings,
            .measure = measureSkeletons,
            .makePipeline = std::bind_front(makeSkeletonPipeline, architecture)};
}

QList<Model> skeletonNetworks() {
    return {
        skeletonModel(u"agcnnet"_s, u"AGCNNet, a student: AAGCN with light temporal convolutions"_s, {.gated = true}),
        skeletonModel(u"dgcnnet"_s, u"DGCNNet, a student: DGNN with attention and light temporal convolutions"_s,
                      {.graph = incidenceMatrices, .gated = true, .takesBones = true}),
        skeletonModel(u"agcn"_s, u"AGCN, a teacher: adaptive graphs, full temporal convolutions"_s, {}),
        skeletonModel(u"aagcn"_s, u"AAGCN, a teacher: AGCN with attention"_s, {.gated = true}),
        skeletonModel(u"dgnn"_s, u"DGNN, a teacher: joints and bones on a directed graph"_s,
                      {.graph = incidenceMatrices, .takesBones = true}),
        skeletonModel(u"stgcn"_s, u"ST-GCN: the body's own graph, with a learned mask"_s, {.graph = stgcnPartition}),
        skeletonModel(u"stgcnpp"_s, u"ST-GCN++: a learned graph, temporal convolutions at several scales"_s, {}),
        skeletonModel(u"ctrgcn"_s, u"CTR-GCN: a graph for each channel, temporal convolutions at several scales"_s, {}),
    };
}

} // namespace kinelens
