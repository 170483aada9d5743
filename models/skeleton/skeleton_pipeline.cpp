#include "models/skeleton/skeleton_pipeline.h"

#include "core/skeleton/skeleton_stream.h"
#include "models/skeleton/published/published_input.h"
#include "models/skeleton/published/published_pipeline.h"
#include "models/skeleton/skeleton_explanation.h"

namespace kinelens {
namespace {

Normalisation::Align alignmentNamed(const QString& name) {
    if (name == u"body") return Normalisation::Align::Body;
    return name == u"facing" ? Normalisation::Align::Facing : Normalisation::Align::None;
}

class SkeletonPipeline final : public Pipeline {
public:
    SkeletonPipeline(GraphArchitecture architecture, Recipe recipe, const QJsonObject& inputShape)
        : architecture_(std::move(architecture)), recipe_(std::move(recipe)), layout_(layoutOf(inputShape)),
          people_(inputShape[u"people"].toInteger()), coordinates_(inputShape[u"coordinates"].toInt(3)),
          withMotion_(setting(u"with_motion").toBool()),
          normalisation_{.centreEachFrame = setting(u"centre") == u"each"_s,
                         .align = alignmentNamed(setting(u"align").toString()),
                         .resize = setting(u"resize").toBool()},
          sampling_{.frames = setting(u"frames").toInteger(),
                    .repeat = setting(u"sampling") == u"repeat"_s,
                    .leastShare = setting(u"crop").toDouble(),
                    .warp = setting(u"warp").toDouble()},
          distortion_{.rotateDegrees = setting(u"rotate").toDouble(),
                      .tiltDegrees = setting(u"tilt").toDouble(),
                      .stretch = setting(u"stretch").toDouble(),
                      .jitterMetres = setting(u"jitter").toDouble()} {
        const qsizetype blocks = setting(u"widths").toArray().size(), strides = setting(u"strides").toArray().size();
        if (!architecture_.outside && (blocks == 0 || blocks != strides))
            refuse(u"widths has %1 and strides has %2. Give each a value for every block."_s.arg(blocks).arg(strides));
    }

    engine::NetworkSpec network(qsizetype classes) const override {
        engine::NetworkSpec spec{.architecture = recipe_.model.toStdString(),
                                 .classes = classes,
                                 .sizes = {{"widths", integersOf(setting(u"widths"))},
                                           {"strides", integersOf(setting(u"strides"))},
                                           {"people", {people_}},
                                           {"frames", {sampling_.frames}},
                                           {"channels", {channels()}}},
                                 .constants = {{"graph", architecture_.graph(layout_)}},
                                 .dropout = setting(u"dropout").toDouble()};
        if (!architecture_.outside) return spec;
        spec.architecture = engine::outsideArchitecture;
        spec.outside = [this, spec] { return architecture_.outside(layout_, spec, recipe_); };
        return spec;
    }

    QString objection(const QJsonObject& streamDetails) const override {
        return skeletonObjection(layoutOf(streamDetails), layout_);
    }

    QString invention(const QJsonObject& streamDetails) const override {
        return skeletonInvention(layoutOf(streamDetails), streamDetails[u"coordinates"].toInt(), layout_, coordinates_);
    }

    std::shared_ptr<const Sample> prepare(const Stream& stream) const override {
        Skeletons skeletons = dynamic_cast<const SkeletonStream&>(stream).read();
        if (std::exchange(skeletons.coordinates, coordinates_) > coordinates_)
            for (QVector3D& point : skeletons.points)
                point.setZ(0);
        return std::make_shared<SkeletonSample>(skeletons, layout_, people_, normalisation_);
    }

    std::shared_ptr<const Sample> hide(engine::Network& /*network*/, const Sample& sample, const Stream& stream,
                                       const Mask& mask, const JobContext& /*job*/) const override {
        return dynamic_cast<const SkeletonSample&>(sample).without(mask, stream.frameTimes());
    }

    NamedArrays collate(std::span<const Showing> batch) const override {
        const Array empty =
            Array::filled({std::ssize(batch), sampling_.frames, people_, layout_.jointCount(), channels()});
        NamedArrays inputs{{"skeleton", empty}};
        if (architecture_.takesBones) inputs["bones"] = empty;
        for (qsizetype row = 0; row < std::ssize(batch); ++row) {
            const Skeletons joints = jointsOf(batch[row]);
            fill(inputs["skeleton"].row(row), joints, recipe_.input.startsWith(u"bone"));
            if (architecture_.takesBones) fill(inputs["bones"].row(row), joints, true);
        }
        return inputs;
    }

    QList<Explanation> explain(const Sample& shown, const NamedArrays& outputs) const override {
        const auto& sample = dynamic_cast<const SkeletonSample&>(shown);
        return explainBlocks(sample, outputs, samplePositions(sample.skeletons.frames(), sampling_, nullptr),
                             architecture_);
    }

    QList<InputView> views(const Sample& shown, const Stream& stream) const override {
        const auto& sample = dynamic_cast<const SkeletonSample&>(shown);
        std::vector<std::int64_t> times;
        times.reserve(sample.sourceFrames.size());
        for (const qsizetype frame : sample.sourceFrames)
            times.push_back(stream.frameTimes()[frame]);
        RecordedSkeletons input{.skeletons = sample.skeletons, .times = Array({std::ssize(times)}, times)};
        const qsizetype invented = std::ssize(sample.skeletons.invented);
        QList<InputView> all{
            {.title = invented == 0 ? u"Preprocessed"_s : u"Grey: "_s + counted(invented, u"invented joint"_s),
             .stream = openStream(input.toRecording())}};
        turnToSecondView(input.skeletons);
        return all << InputView{.title = u"Rotated %1°"_s.arg(secondViewDegrees),
                                .stream = openStream(input.toRecording())};
    }

private:
    QJsonValue setting(QStringView name) const { return recipe_.settings[name]; }
    int channels() const { return withMotion_ ? 2 * coordinates_ : coordinates_; }

    Skeletons jointsOf(const Showing& showing) const {
        const Skeletons& skeletons = dynamic_cast<const SkeletonSample&>(*showing.sample).skeletons;
        // Time and space draw apart, so that a teacher with another frame count still sees the student's view.
        Random time{showing.seed.value_or(0), 0};
        Random space{showing.seed.value_or(0), 1};
        Skeletons shown =
            resample(skeletons, samplePositions(skeletons.frames(), sampling_, showing.seed ? &time : nullptr));
        if (showing.seed) distort(shown, distortion_, space);
        if (recipe_.input.endsWith(u"rotated")) turnToSecondView(shown);
        return shown;
    }

    void fill(std::span<float> row, const Skeletons& joints, bool asBones) const {
        Skeletons shown = asBones ? bonesOf(joints) : joints;
        if (setting(u"centre") == u"path"_s) {
            const std::vector<QVector3D> path = pathOf(joints);
            if (!asBones) subtractPath(shown, path);
            carryPath(shown, path);
        }
        if (recipe_.input.endsWith(u"motion")) shown = motionOf(shown);
        fillChannels(row, shown, 0);
        if (withMotion_) fillChannels(row, motionOf(shown), coordinates_);
    }

    /// An absent person and a missing joint both stay zeros.
    void fillChannels(std::span<float> row, const Skeletons& shown, int firstChannel) const {
        const qsizetype perFrame = shown.people * shown.joints();
        for (qsizetype at = 0; at < std::ssize(shown.points); ++at) {
            if (!isPresent(shown.points[at])) continue;
            float* target =
                &row[channels() * (at / perFrame * people_ * shown.joints() + at % perFrame) + firstChannel];
            for (int axis = 0; axis < coordinates_; ++axis)
                target[axis] = shown.points[at][axis];
        }
    }

    GraphArchitecture architecture_;
    Recipe recipe_;
    const Layout& layout_;
    qsizetype people_;
    int coordinates_;
    bool withMotion_;
    Normalisation normalisation_;
    TimeSampling sampling_;
    Distortion distortion_;
};

} // namespace

std::unique_ptr<Pipeline> makeSkeletonPipeline(const GraphArchitecture& architecture, const Recipe& recipe,
                                               const QJsonObject& inputShape) {
    if (inputShape.contains(publishedKey)) return makePublishedPipeline(architecture, recipe, inputShape);
    return std::make_unique<SkeletonPipeline>(architecture, recipe, inputShape);
}

} // namespace kinelens
