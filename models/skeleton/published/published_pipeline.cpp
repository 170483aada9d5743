#include "models/skeleton/published/published_pipeline.h"

#include "core/runs/run_results.h"
#include "core/skeleton/skeleton_stream.h"
#include "models/skeleton/published/published_input.h"
#include "models/skeleton/skeleton_explanation.h"

namespace kinelens {
namespace {

/// In a picture the published graphs hang from the nose, and not from the trunk as our layouts do.
std::vector<int> publishedParents(const Layout& layout) {
    if (layout.name == u"coco-17") return {0, 0, 0, 1, 2, 0, 0, 5, 6, 7, 8, 0, 0, 11, 12, 13, 14};
    if (layout.name == u"openpose-18") return {0, 0, 1, 2, 3, 1, 5, 6, 2, 8, 9, 5, 11, 12, 0, 0, 14, 15};
    return treeOf(layout);
}

class PublishedPipeline final : public Pipeline {
public:
    PublishedPipeline(GraphArchitecture architecture, Recipe recipe, QJsonObject shape)
        : architecture_(std::move(architecture)), recipe_(std::move(recipe)), shape_(std::move(shape)),
          layout_(layoutOf(shape_)), input_(publishedInputOf(shape_)), parents_(publishedParents(layout_)) {
        input_.people = std::clamp(shape_[u"people"].toInt(), 1, 16);
    }

    engine::NetworkSpec network(qsizetype classes) const override {
        // 2s-AGCN's graph of OpenPose's joints hangs from the neck.
        Layout graph = layout_;
        if (layout_.name == u"openpose-18") {
            graph.parents = parents_;
            graph.parents[0] = 1;
            graph.parents[1] = -1;
        }
        return {.architecture = recipe_.model.toStdString(),
                .classes = classes,
                .sizes = {{"widths", integersOf(recipe_.settings[u"widths"])},
                          {"strides", integersOf(recipe_.settings[u"strides"])},
                          {"channels", {channels()}},
                          {"norm_people", {shape_[u"norm_people"].toInteger(1)}},
                          {"relu_before_skip", {recipe_.model == u"ctrgcn" && isPyskl() ? 1 : 0}},
                          {"skip_taps", {architecture_.takesBones ? 9 : 1}}},
                .constants = {{"graph", architecture_.graph(graph)}}};
    }

    QString objection(const QJsonObject& streamDetails) const override {
        const Layout& own = layoutOf(streamDetails);
        if (streamDetails[u"coordinates"].toInt() > coordinates() && !streamDetails.contains(u"in_pixels"))
            return u"It is in 3D, and the run takes 2D points in a picture."_s;
        return skeletonObjection(own, goesByPlace(own) ? own : layout_);
    }

    QString invention(const QJsonObject& streamDetails) const override {
        const Layout& own = layoutOf(streamDetails);
        return skeletonInvention(own, streamDetails[u"coordinates"].toInt(), goesByPlace(own) ? own : layout_,
                                 coordinates());
    }

    std::shared_ptr<const Sample> prepare(const Stream& stream) const override {
        RecordedSkeletons recorded = dynamic_cast<const SkeletonStream&>(stream).asRecorded();
        // A network of 3D skeletons learned metres with y up, and not pixels.
        if (coordinates() == 3 && recorded.liesFlatInPicture()) recorded.placement.apply(recorded.skeletons.points);
        recorded.skeletons.coordinates = coordinates();
        const Layout* own = recorded.skeletons.layout;
        if (goesByPlace(*own)) recorded.skeletons.layout = &layout_;
        auto sample = std::make_shared<SkeletonSample>(input_.prepare(recorded, layout_));
        sample->streamLayout = own;
        return sample;
    }

    std::shared_ptr<const Sample> hide(engine::Network& /*network*/, const Sample& sample, const Stream& stream,
                                       const Mask& mask, const JobContext& /*job*/) const override {
        return dynamic_cast<const SkeletonSample&>(sample).without(mask, stream.frameTimes());
    }

    NamedArrays collate(std::span<const Showing> batch) const override { return inputsOf(batch, 0); }

    NamedArrays infer(engine::Network& network, std::span<const Showing> batch, bool explain,
                      const JobContext& job) const override {
        NamedArrays outputs = network.infer(inputsOf(batch, 0), explain, stopWith(job));
        if (input_.samplings == 1) return outputs;
        Array& logits = outputs.at("logits");
        Array mean = Array::filled(logits.shape());
        for (int sampling = 0; sampling < input_.samplings; ++sampling) {
            if (sampling > 0) logits = network.infer(inputsOf(batch, sampling), false, stopWith(job)).at("logits");
            for (qsizetype row = 0; row < std::ssize(batch); ++row)
                std::ranges::transform(mean.row(row), softmax(logits.row(row)), mean.row(row).begin(), std::plus());
        }
        std::ranges::transform(mean.values(), logits.values().begin(), [&](float sum) {
            return std::log(std::max(sum / static_cast<float>(input_.samplings), 1e-30F));
        });
        return outputs;
    }

    QList<Explanation> explain(const Sample& shown, const NamedArrays& outputs) const override {
        const auto& sample = dynamic_cast<const SkeletonSample&>(shown);
        return explainBlocks(sample, outputs, input_.positions(sample.skeletons.frames()).front(), architecture_);
    }

    QList<InputView> views(const Sample& /*sample*/, const Stream& /*stream*/) const override { return {}; }

private:
    /// Joints that have only numbers are taken in their order, as the network's own code takes any.
    bool goesByPlace(const Layout& own) const {
        return own.jointCount() == layout_.jointCount() && own.joints[0] == u"0";
    }
    int coordinates() const { return shape_[u"coordinates"].toInt(); }
    bool isPyskl() const { return input_.time == PublishedInput::Time::Sampled; }
    int channels() const { return shape_[u"channels"].toInt() == 2 ? 2 : 3; }

    /// pyskl gives a difference of two points in a picture the mean of their scores.
    QVector3D difference(QVector3D to, QVector3D from) const {
        const bool hasScore = input_.space == PublishedInput::Space::Picture;
        return {to.x() - from.x(), to.y() - from.y(), hasScore ? (to.z() + from.z()) / 2 : to.z() - from.z()};
    }

    Skeletons derived(Skeletons shown, bool asBones) const {
        const std::vector<QVector3D> joints = shown.points;
        std::vector<QVector3D>& points = shown.points;
        for (std::size_t at = 0; asBones && at < points.size(); ++at) {
            const std::size_t joint = at % parents_.size();
            points[at] = difference(joints[at], joints[parents_[joint] < 0 ? at : at - joint + parents_[joint]]);
        }
        const std::size_t perFrame = shown.people * shown.joints();
        for (std::size_t at = 0; recipe_.input.endsWith(u"motion") && at < points.size(); ++at)
            points[at] = at + perFrame < points.size() ? difference(points[at + perFrame], points[at]) : QVector3D();
        return shown;
    }

    void fill(std::span<float> row, const Skeletons& clip, std::vector<double> positions, bool asBones) const {
        std::erase_if(positions, [](double position) { return position < 0; });
        // pyskl takes bones and motion before it samples, and the others after.
        const Skeletons shown =
            isPyskl() ? resample(derived(clip, asBones), positions) : derived(resample(clip, positions), asBones);
        const qsizetype perFrame = shown.people * shown.joints();
        for (qsizetype at = 0; at < std::ssize(shown.points); ++at)
            for (int axis = 0; axis < channels() && isPresent(shown.points[at]); ++axis)
                row[channels() * (at / perFrame * input_.people * shown.joints() + at % perFrame) + axis] =
                    shown.points[at][axis];
    }

    NamedArrays inputsOf(std::span<const Showing> batch, int sampling) const {
        const Array empty =
            Array::filled({std::ssize(batch), input_.frames, input_.people, layout_.jointCount(), channels()});
        NamedArrays inputs{{"skeleton", empty}};
        if (architecture_.takesBones) inputs["bones"] = empty;
        for (qsizetype row = 0; row < std::ssize(batch); ++row) {
            const Skeletons& clip = dynamic_cast<const SkeletonSample&>(*batch[row].sample).skeletons;
            const std::vector<double> positions =
                input_.positions(clip.frames()).at(batch[row].seed.value_or(sampling) % input_.samplings);
            fill(inputs["skeleton"].row(row), clip, positions, recipe_.input.startsWith(u"bone"));
            if (architecture_.takesBones) fill(inputs["bones"].row(row), clip, positions, true);
        }
        return inputs;
    }

    GraphArchitecture architecture_;
    Recipe recipe_;
    QJsonObject shape_;
    const Layout& layout_;
    PublishedInput input_;
    std::vector<int> parents_;
};

} // namespace

std::unique_ptr<Pipeline> makePublishedPipeline(const GraphArchitecture& architecture, const Recipe& recipe,
                                                const QJsonObject& inputShape) {
    return std::make_unique<PublishedPipeline>(architecture, recipe, inputShape);
}

} // namespace kinelens
