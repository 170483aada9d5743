#include "models/skeleton/skeleton_pipeline.h"

#include "core/skeleton/skeleton_stream.h"
#include "models/skeleton/body_graph.h"
#include "models/skeleton/preprocessing.h"

namespace kinelens {
namespace {

QStringList alignNames() {
    return {u"none"_s, u"facing"_s, u"body"_s}; // in the order of Normalisation::Align
}

QList<Setting> skeletonSettings() {
    using enum Setting::Type;
    constexpr bool inherited = true;
    return {
        {u"widths"_s, u"Channels in each block"_s, Integers, 4, 2048, {}, inherited},
        {u"strides"_s, u"Stride over time in each block"_s, Integers, 1, 4, {}, inherited},
        {u"people"_s, u"The most people taken from a clip"_s, Integer, 1, 16, {}, inherited},
        {u"frames"_s, u"Frames that the network sees"_s, Integer, 2, 3000, {}, inherited},
        {u"sampling"_s,
         u"Spread the frames over the clip, or loop it at its own speed"_s,
         Choice,
         0,
         0,
         {u"spread"_s, u"repeat"_s},
         inherited},
        {u"centre"_s,
         u"Centre on the spine in the first frame, or in each"_s,
         Choice,
         0,
         0,
         {u"first"_s, u"each"_s},
         inherited},
        {u"align"_s, u"Turn the body to face forwards, or lay spine and shoulders on the axes"_s, Choice, 0, 0,
         alignNames(), inherited},
        {u"resize"_s, u"Scale every body to one size"_s, Switch, 0, 0, {}, inherited},
        {u"rotate"_s, u"Random turn about the vertical in training, in degrees"_s, Real, 0, 180},
        {u"tilt"_s, u"Random tilt in training, in degrees"_s, Real, 0, 90},
        {u"stretch"_s, u"Random change of scale along each axis in training"_s, Real, 0, 0.9},
        {u"crop"_s, u"Training sees a random span of at least this share of a clip"_s, Real, 0.05, 1},
    };
}

struct SkeletonSample final : Sample {
    Skeletons skeletons;                 ///< Normalised, without the frames that show nobody.
    std::vector<qsizetype> sourceFrames; ///< Where each of those frames is in the stream.
    qsizetype streamFrames = 0;
    qsizetype streamPeople = 0;

    std::size_t bytes() const override { return std::span(skeletons.points).size_bytes(); }
};

/// Averages [1, blocks, people, items] over the blocks.
std::vector<float> meanOverBlocks(const Array& gates) {
    const std::size_t blocks = gates.shape().at(1);
    std::vector<float> mean(gates.values().size() / blocks);
    for (std::size_t at = 0; at < gates.values().size(); ++at)
        mean[at % mean.size()] += gates.values()[at] / static_cast<float>(blocks);
    return mean;
}

class SkeletonPipeline final : public Pipeline {
public:
    SkeletonPipeline(const Recipe& recipe, const QJsonObject& inputShape)
        : recipe_(recipe), layout_(layouts().get(inputShape[u"layout"].toString())),
          people_(inputShape[u"people"].toInteger()),
          normalisation_{.centreEachFrame = setting(u"centre") == u"each"_s,
                         .align = static_cast<Normalisation::Align>(alignNames().indexOf(setting(u"align").toString())),
                         .resize = setting(u"resize").toBool()},
          sampling_{.frames = setting(u"frames").toInteger(),
                    .repeat = setting(u"sampling") == u"repeat"_s,
                    .leastShare = setting(u"crop").toDouble()},
          distortion_{.rotateDegrees = setting(u"rotate").toDouble(),
                      .tiltDegrees = setting(u"tilt").toDouble(),
                      .stretch = setting(u"stretch").toDouble()} {
        const qsizetype blocks = setting(u"widths").toArray().size(), strides = setting(u"strides").toArray().size();
        if (blocks == 0 || blocks != strides)
            refuse(u"widths has %1 and strides has %2. Give each a value for every block."_s.arg(blocks).arg(strides));
    }

    engine::NetworkSpec network(qsizetype classes) const override {
        return {.architecture = recipe_.model.toStdString(),
                .classes = classes,
                .sizes = {{"widths", integersOf(setting(u"widths"))},
                          {"strides", integersOf(setting(u"strides"))},
                          {"people", {people_}},
                          {"coordinates", {3}}},
                .constants = {{"graph", spatialPartition(layout_)}}};
    }

    QString objection(const QJsonObject& streamDetails) const override {
        const QString layout = streamDetails[u"layout"].toString();
        if (layout == layout_.name) return {};
        return u"Its joints are laid out as %1, and the run takes %2."_s.arg(layout, layout_.name);
    }

    std::shared_ptr<const Sample> prepare(const Stream& stream) const override {
        const Skeletons all = dynamic_cast<const SkeletonStream&>(stream).read();
        auto sample = std::make_shared<SkeletonSample>();
        sample->streamFrames = all.frames();
        sample->streamPeople = all.people;
        Skeletons& kept = sample->skeletons;
        kept = {.layout = &layout_, .people = std::min(all.people, people_)};
        for (qsizetype frame = 0; frame < all.frames(); ++frame) {
            const std::span points(all.pose(frame, 0).data(), kept.people * kept.joints());
            if (std::ranges::none_of(points, isPresent)) continue;
            kept.points.append_range(points);
            sample->sourceFrames.push_back(frame);
        }
        if (kept.points.empty()) fail(u"There is no body in any frame."_s);
        normalise(kept, normalisation_);
        return sample;
    }

    NamedArrays collate(std::span<const Showing> batch) const override {
        // An absent person and a missing joint are both zeros.
        Array input = Array::filled({std::ssize(batch), sampling_.frames, people_, layout_.jointCount(), 3});
        for (qsizetype row = 0; row < std::ssize(batch); ++row) {
            const Skeletons shown = inputOf(batch[row]);
            const qsizetype perFrame = shown.people * shown.joints();
            for (qsizetype at = 0; at < std::ssize(shown.points); ++at) {
                if (!isPresent(shown.points[at])) continue;
                float* target = &input.row(row)[3 * (at / perFrame * people_ * shown.joints() + at % perFrame)];
                for (int axis = 0; axis < 3; ++axis)
                    target[axis] = shown.points[at][axis];
            }
        }
        return {{"skeleton", std::move(input)}};
    }

    Explanation explain(const Sample& explained, const NamedArrays& outputs) const override {
        const auto& sample = dynamic_cast<const SkeletonSample&>(explained);
        const Skeletons& skeletons = sample.skeletons;
        Explanation explanation{.frames = std::vector(sample.streamFrames, missingValue),
                                .parts = meanOverBlocks(arrayNamed(outputs, "joint_attention"))};
        explanation.parts.resize(skeletons.people * skeletons.joints());
        explanation.parts.resize(sample.streamPeople * skeletons.joints(), missingValue);

        // A frame of the clip takes the mean of the input frames nearest to it: one, or several if the clip was looped.
        const std::vector<float> gates = meanOverBlocks(arrayNamed(outputs, "frame_attention"));
        const std::vector<double> positions = samplePositions(skeletons.frames(), sampling_, nullptr);
        for (qsizetype frame = 0; frame < skeletons.frames(); ++frame) {
            const auto distance = [&](double position) { return std::abs(position - static_cast<double>(frame)); };
            const double reach = std::max(0.5, distance(std::ranges::min(positions, {}, distance)));
            float sum = 0, count = 0;
            for (qsizetype at = 0; at < skeletons.people * sampling_.frames; ++at)
                if (distance(positions[at % sampling_.frames]) <= reach) {
                    sum += gates[at];
                    ++count;
                }
            explanation.frames[sample.sourceFrames[frame]] = sum / count;
        }
        return explanation;
    }

private:
    QJsonValue setting(QStringView name) const { return recipe_.settings[name]; }

    Skeletons inputOf(const Showing& showing) const {
        const Skeletons& skeletons = dynamic_cast<const SkeletonSample&>(*showing.sample).skeletons;
        // Time and space draw apart, so that a teacher with another frame count still sees the student's view.
        Random time{showing.seed.value_or(0), 0};
        Random space{showing.seed.value_or(0), 1};
        Skeletons shown =
            resample(skeletons, samplePositions(skeletons.frames(), sampling_, showing.seed ? &time : nullptr));
        if (showing.seed) distort(shown, distortion_, space);
        if (recipe_.input.startsWith(u"bone")) shown = bonesOf(shown);
        if (recipe_.input.endsWith(u"motion")) shown = motionOf(shown);
        return shown;
    }

    Recipe recipe_;
    const Layout& layout_;
    qsizetype people_;
    Normalisation normalisation_;
    TimeSampling sampling_;
    Distortion distortion_;
};

QJsonObject measureSkeletons(const QList<const StreamInfo*>& streams, const QJsonObject& settings) {
    QStringList layoutNames;
    int people = 1;
    for (const StreamInfo* stream : streams) {
        layoutNames << stream->details[u"layout"].toString();
        people = std::max(people, stream->details[u"people"].toInt());
    }
    layoutNames.removeDuplicates();
    if (layoutNames.size() != 1)
        refuse(u"The clips mix the joint layouts %1. Choose clips of one, for instance by their dataset."_s.arg(
            layoutNames.join(u" and ")));
    return {{u"layout"_s, layoutNames.first()}, {u"people"_s, std::min(people, settings[u"people"].toInt())}};
}

} // namespace

Model skeletonModel(const QString& name, const QString& summary) {
    return {.name = name,
            .summary = summary,
            .streamKind = skeletonKindName,
            .inputs = {u"joint"_s, u"bone"_s, u"joint-motion"_s, u"bone-motion"_s},
            .ownSettings = skeletonSettings(),
            .measure = measureSkeletons,
            .makePipeline = [](const Recipe& recipe, const QJsonObject& inputShape) {
                return std::make_unique<SkeletonPipeline>(recipe, inputShape);
            }};
}

} // namespace kinelens
