#include "models/events/image_pipeline.h"

#include "core/parallel.h"

#include <QJsonArray>

namespace kinelens {
namespace {

/// Which channel takes the count and the latest time of OFF and of ON events. -1 is none.
struct Channels {
    int count;
    std::array<int, 2> counts;
    std::array<int, 2> times;
};

Channels channelsOf(const QString& input) {
    if (input == u"counts") return {2, {0, 1}, {-1, -1}};
    if (input == u"times") return {2, {-1, -1}, {0, 1}};
    if (input == u"no-polarity") return {2, {0, 0}, {1, 1}};
    return {4, {0, 1}, {2, 3}};
}

class ImagePipeline final : public EventPipeline {
public:
    ImagePipeline(const Recipe& recipe, const QJsonObject& inputShape)
        : EventPipeline(recipe, inputShape), channels_(channelsOf(recipe.input)),
          slices_(setting(u"slices").toInteger(1)), bins_(setting(u"bins").toInt(1)),
          side_(std::min(setting(u"side").toInt(), std::max(sensor().width(), sensor().height()))),
          evenCounts_(setting(u"even_counts").toBool()) {
        const qsizetype layers = setting(u"widths").toArray().size(), strides = setting(u"strides").toArray().size();
        if (layers != strides)
            refuse(u"widths has %1 and strides has %2. Give each a value for every layer."_s.arg(layers).arg(strides));
        if (recipe.settings.contains(u"slices") && setting(u"hidden").toArray().isEmpty())
            refuse(u"hidden needs the width of at least one LSTM."_s);
    }

    engine::NetworkSpec network(qsizetype classes) const override {
        engine::NetworkSpec spec = specOf(classes);
        spec.sizes["channels"] = {std::int64_t{bins_} * channels_.count};
        spec.sizes["side"] = {side_};
        return spec;
    }

    NamedArrays collate(std::span<const Showing> batch) const override {
        NamedArrays inputs;
        Array& images = inputs["images"] =
            Array::filled({std::ssize(batch), slices_, side_, side_, std::int64_t{bins_} * channels_.count});
        parallelFor(std::ssize(batch), [&](qsizetype index) {
            const ShownEvents shown = show(batch[index]);
            const std::span row = images.row(index);
            const std::size_t size = row.size() / slices_;
            for (qsizetype slice = 0; slice < slices_; ++slice)
                draw(row.subspan(slice * size, size), shown.slice(slice, slices_), shown.placing);
            if (evenCounts_) even(row);
        });
        return inputs;
    }

    QList<Explanation> explain(const Sample& sample, const NamedArrays& outputs) const override {
        return explainMaps(dynamic_cast<const EventSample&>(sample), outputs);
    }

private:
    void draw(std::span<float> image, std::span<const CubeEvent> events, const QTransform& placing) const {
        const double side = side_;
        const QTransform toImage = placing * QTransform::fromScale(side / cubeSide, side / cubeSide);
        for (const CubeEvent event : events) {
            const double x = toImage.m11() * event.x + toImage.m21() * event.y + toImage.dx();
            const double y = toImage.m12() * event.x + toImage.m22() * event.y + toImage.dy();
            if (x < 0 || y < 0 || x >= side || y >= side) continue;
            const std::size_t pixel = static_cast<std::size_t>(y) * side_ + static_cast<std::size_t>(x);
            const int bin = std::min(bins_ - 1, static_cast<int>(event.t * static_cast<float>(bins_)));
            float* values = &image[(pixel * bins_ + bin) * channels_.count];
            if (const int channel = channels_.counts[event.on]; channel >= 0) ++values[channel];
            if (const int channel = channels_.times[event.on]; channel >= 0) values[channel] = event.t;
        }
    }

    /// Counts become log(1 + count / the clip's mean count), whatever the sensor and the light.
    void even(std::span<float> images) const {
        const int counts = channels_.counts[1] + 1;
        double sum = 0;
        for (std::size_t pixel = 0; pixel < images.size(); pixel += channels_.count)
            sum = std::accumulate(&images[pixel], &images[pixel] + counts, sum);
        const auto factor = static_cast<float>(static_cast<double>(images.size()) / channels_.count * counts / sum);
        for (std::size_t pixel = 0; pixel < images.size(); pixel += channels_.count)
            for (float& count : images.subspan(pixel, counts))
                if (count > 0) count = std::log(1 + count * factor);
    }

    Channels channels_;
    qsizetype slices_;
    int bins_;
    int side_;
    bool evenCounts_;
};

} // namespace

QStringList imageInputs() {
    return {u"counts"_s, u"all"_s, u"times"_s, u"no-polarity"_s};
}

std::unique_ptr<Pipeline> makeImagePipeline(const Recipe& recipe, const QJsonObject& inputShape) {
    return std::make_unique<ImagePipeline>(recipe, inputShape);
}

} // namespace kinelens
