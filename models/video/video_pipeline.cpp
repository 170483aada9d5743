#include "models/video/video_pipeline.h"

#include "core/flow/computed_flow.h"
#include "core/parallel.h"
#include "core/streams/fingerprint.h"
#include "models/rows.h"
#include "models/settings.h"
#include "models/video/published_weights.h"
#include "models/video/shot_reader.h"
#include "models/video/video_sample.h"

#include <QJsonDocument>

namespace kinelens {
namespace {

Array integers(Shape shape, std::vector<std::int64_t> values) {
    return {std::move(shape), std::move(values)};
}

class VideoPipeline final : public Pipeline {
public:
    explicit VideoPipeline(const Recipe& recipe)
        : settings_(recipe.settings), cutting_(settings_), ofFlow_(recipe.input == flowKindName),
          frozen_(setting(u"frozen").toBool()), side_(setting(u"side").toInt()),
          published_(setting(u"backbone").toString(), setting(u"weights").toString(), setting(u"layer") == u"fc7"_s) {
        if (setting(u"test_samplings").toInt() > 1) refuse(u"A video model takes views in place of test_samplings."_s);
    }

    engine::NetworkSpec network(qsizetype classes) const override {
        engine::NetworkSpec spec{.architecture = setting(u"backbone").toString().toStdString(),
                                 .classes = classes,
                                 .sizes = {{"hidden", integersOf(setting(u"hidden"))},
                                           {"last_fc", {setting(u"layer") == u"fc7"_s ? 7 : 6}},
                                           {"random", {published_.source().isEmpty() ? 1 : 0}}},
                                 .dropout = setting(u"dropout").toDouble(),
                                 .rates = {{"fc_dropout", setting(u"fc_dropout").toDouble()}}};
        for (const char* name : {"side", "fc", "frozen", "norm", "bfloat16"})
            spec.sizes[name] = {setting(QString(name)).toVariant().toLongLong()};
        return spec;
    }

    QString pretrainedSource() const override { return published_.source(); }
    NamedArrays adopt(NamedArrays published) const override { return published_.adopt(std::move(published)); }

    QString objection(const QJsonObject& /*streamDetails*/) const override { return {}; }
    QList<InputView> views(const Sample& /*sample*/, const Stream& /*stream*/) const override { return {}; }

    std::shared_ptr<const Sample> prepare(const Stream& stream) const override { return planFor(stream); }

    std::shared_ptr<const Sample> prepareFor(engine::Network& network, const Stream& stream,
                                             const JobContext& job) const override {
        const std::shared_ptr<VideoSample> sample = planFor(stream);
        if (!frozen_) return sample;
        const QByteArray bytes = stream.cache().findOrMake(featuresKey(network, *sample), [&] {
            return QByteArrayView(encode(network, *sample, job).bytes()).toByteArray();
        });
        const qsizetype shots = std::ssize(sample->plan.shots);
        sample->features = Array::filled({shots, bytes.size() / 4 / shots});
        std::memcpy(sample->features.writableBytes().data(), bytes.constData(), sample->features.bytes().size());
        return sample;
    }

    /// Only the shots that it touches go through a frozen backbone again.
    std::shared_ptr<const Sample> hide(engine::Network& network, const Sample& sample, const Stream& /*stream*/,
                                       const Mask& mask, const JobContext& job) const override {
        auto left = std::make_shared<VideoSample>(dynamic_cast<const VideoSample&>(sample));
        left->hidden = mask;
        std::vector<std::int64_t> touched;
        for (std::int64_t shot = 0; frozen_ && shot < std::ssize(left->plan.shots); ++shot)
            if (std::ranges::any_of(mask.items, [&](const Hidden& hidden) {
                    return hidden.coversTime(left->timeOf(shot)) &&
                           std::ranges::any_of(left->areasOf(shot),
                                               [&](QRectF area) { return hidden.inPicture().intersects(area); });
                }))
                touched.push_back(shot);
        forPictures(*left, touched, job, [&](std::span<const std::int64_t> some, Array pictures) {
            const Array features =
                network.infer({{"pictures", std::move(pictures)}}, false, stopWith(job)).at("features");
            for (qsizetype index = 0; const std::int64_t shot : some)
                std::ranges::copy(features.row(index++), left->features.row(shot).begin());
        });
        return left;
    }

    /// One window of each clip, for training.
    NamedArrays collate(std::span<const Showing> batch) const override {
        const qsizetype clips = std::ssize(batch);
        std::vector<Array> parts(clips);
        const auto draw = [&](qsizetype index) {
            const auto& sample = dynamic_cast<const VideoSample&>(*batch[index].sample);
            Random random{batch[index].seed.value_or(0)};
            parts[index] = frozen_ ? rowsOf(sample.features, cutting_.drawWindow(sample.plan, random))
                                   : ShotReader(*sample.stream, ofFlow_)
                                         .read(cutting_.drawShots(sample.frames, sample.shape, random), side_, {});
        };
        parallelFor(clips, draw);
        std::vector<std::int64_t> counting(clips * cutting_.window());
        std::ranges::iota(counting, 0);
        NamedArrays inputs{{"windows", integers({clips, cutting_.window()}, counting)},
                           {"clips", integers({clips}, {counting.begin(), counting.begin() + clips})}};
        for (const Array& part : parts)
            inputs[frozen_ ? "frame_features" : "pictures"].append(part);
        return inputs;
    }

    /// Every window of each clip, on features that are made once for each shot.
    NamedArrays infer(engine::Network& network, std::span<const Showing> batch, bool explain,
                      const JobContext& job) const override {
        NamedArrays all;
        for (const Showing& showing : batch) {
            const auto& sample = dynamic_cast<const VideoSample&>(*showing.sample);
            const qsizetype windows = std::ssize(sample.plan.windows) / cutting_.window();
            NamedArrays outputs =
                network.infer({{"frame_features", frozen_ ? sample.features : encode(network, sample, job)},
                               {"windows", integers({windows, cutting_.window()}, sample.plan.windows)},
                               {"clips", Array::filled<std::int64_t>({windows})}},
                              explain, stopWith(job));
            if (explain) addGradCam(network, sample, outputs, job);
            for (const auto& [name, array] : outputs)
                all[name].append(array);
        }
        return all;
    }

    QList<Explanation> explain(const Sample& sample, const NamedArrays& outputs) const override {
        Explanation explanation = explainVideo(dynamic_cast<const VideoSample&>(sample), outputs);
        explanation.input[u"input"] = ofFlow_ ? flowKindName : "rgb"_L1;
        return {explanation};
    }

private:
    /// Few enough for their activations to stay in the cache.
    static constexpr qsizetype shotsAtOnce = 8;

    QJsonValue setting(QStringView name) const { return settings_[name]; }

    std::shared_ptr<VideoSample> planFor(const Stream& stream) const {
        const ShotReader reader(stream, ofFlow_);
        auto sample = std::make_shared<VideoSample>();
        sample->stream = stream.shared_from_this();
        sample->times = reader.frameTimes();
        sample->frames = reader.usableFrames();
        sample->shape = reader.shape();
        sample->plan = cutting_.plan(sample->frames, sample->shape);
        return sample;
    }

    /// `visit` gets some of the shots at a time, as their indices and their pictures.
    void forPictures(const VideoSample& sample, std::span<const std::int64_t> shots, const JobContext& job,
                     const std::function<void(std::span<const std::int64_t>, Array)>& visit) const {
        ShotReader reader(*sample.stream, ofFlow_);
        for (const auto& some : shots | std::views::chunk(shotsAtOnce)) {
            std::vector<Shot> chosen;
            for (const std::int64_t shot : some)
                chosen.push_back(sample.plan.shots[shot]);
            Array pictures = reader.read(chosen, side_, job);
            for (qsizetype index = 0; !sample.hidden.isEmpty() && index < std::ssize(some); ++index)
                blank(pictures.row<std::uint8_t>(index), sample, some[index]);
            visit(some, std::move(pictures));
        }
    }

    /// With ImageNet's mean colour, or with flow that is still.
    void blank(std::span<std::uint8_t> picture, const VideoSample& sample, std::int64_t shot) const {
        using Colour = std::array<std::uint8_t, 3>;
        const bool mirrored = sample.plan.shots[shot].crop.mirrored;
        const std::vector<QRectF> areas = sample.areasOf(shot);
        const int across = areas.size() == 1 ? 1 : 2;
        for (qsizetype y = 0; y < side_; ++y)
            for (qsizetype x = 0; x < side_; ++x) {
                const QPointF place =
                    QPointF(static_cast<double>(mirrored ? side_ - 1 - x : x) + 0.5, static_cast<double>(y) + 0.5) *
                    across / side_;
                const QPoint tile(qFloor(place.x()), qFloor(place.y()));
                const QPointF share = place - tile;
                const QRectF area = areas[tile.y() * across + tile.x()];
                if (sample.hidden.covers(sample.timeOf(shot),
                                         area.topLeft() + QPointF(share.x() * area.width(), share.y() * area.height())))
                    std::ranges::copy(ofFlow_ ? Colour{128, 128, 128}
                                              : Colour{qRed(meanColour), qGreen(meanColour), qBlue(meanColour)},
                                      &picture[3 * (y * side_ + x)]);
            }
    }

    Array encode(engine::Network& network, const VideoSample& sample, const JobContext& job) const {
        std::vector<std::int64_t> all(sample.plan.shots.size());
        std::ranges::iota(all, 0);
        Array features;
        forPictures(sample, all, job, [&](std::span<const std::int64_t>, Array pictures) {
            features.append(network.infer({{"pictures", std::move(pictures)}}, false, stopWith(job)).at("features"));
        });
        return features;
    }

    /// The backbone runs again for it, so a long clip has it for only some of its frames.
    void addGradCam(engine::Network& network, const VideoSample& sample, NamedArrays& outputs,
                    const JobContext& job) const {
        constexpr qsizetype mostMaps = 48;
        const std::vector<std::int64_t>& view = sample.plan.views.front();
        const std::vector shots(std::from_range, view | std::views::stride((std::ssize(view) - 1) / mostMaps + 1));
        forPictures(sample, shots, job, [&](std::span<const std::int64_t> some, Array pictures) {
            const NamedArrays inputs{{"pictures", std::move(pictures)},
                                     {"feature_gradients", rowsOf(outputs.at("feature_gradients"), some)}};
            outputs["grad_cam"].append(network.infer(inputs, true, stopWith(job)).at("grad_cam"));
        });
        outputs["grad_cam_shots"] = integers({std::ssize(shots)}, shots);
    }

    /// Names all that the features follow from, so that runs with other LSTMs and seeds share them.
    QString featuresKey(const engine::Network& network, const VideoSample& sample) const {
        if (backboneDigest_.isEmpty()) {
            Fingerprint weights;
            for (const auto& [name, array] : network.weights())
                if (name.starts_with(engine::backbonePrefix)) weights.add(name, array);
            backboneDigest_ = weights.text();
        }
        std::vector<float> shots;
        for (const auto& [index, shot] : std::views::enumerate(sample.plan.shots))
            for (const QRectF area : sample.areasOf(index))
                for (const double value : {static_cast<double>(shot.frame), area.x(), area.y(), area.width(),
                                           area.height(), shot.crop.mirrored ? 1.0 : 0.0})
                    shots.push_back(static_cast<float>(value));
        Fingerprint plan;
        plan.add("shots", Array({std::ssize(shots)}, shots));
        return u"features 1 %1 %2 %3 %4 %5"_s.arg(backboneDigest_, plan.text(),
                                                  ofFlow_ ? ComputedFlow::version : "rgb"_L1, QString::number(side_),
                                                  Setting::format(setting(u"bfloat16")));
    }

    QJsonObject settings_;
    Cutting cutting_;
    bool ofFlow_;
    bool frozen_;
    int side_;
    PublishedWeights published_;
    mutable QString backboneDigest_; ///< A frozen backbone has its weights before any sample is prepared.
};

} // namespace

std::unique_ptr<Pipeline> makeVideoPipeline(const Recipe& recipe, const QJsonObject& /*inputShape*/) {
    return std::make_unique<VideoPipeline>(recipe);
}

} // namespace kinelens
