#include "models/events/event_pipeline.h"

#include "core/base/random.h"
#include "models/settings.h"

#include <QJsonArray>

namespace kinelens {
namespace {

/// Activations over the cube: slices of time, rows and columns.
struct Map {
    std::span<const float> values;
    std::int64_t slices, rows, columns;

    static std::int64_t along(double share, std::int64_t count) {
        return std::clamp<std::int64_t>(static_cast<std::int64_t>(share * static_cast<double>(count)), 0, count - 1);
    }

    float at(std::int64_t slice, QPointF place) const {
        return values[(slice * rows + along(place.y() / cubeSide, rows)) * columns +
                      along(place.x() / cubeSide, columns)];
    }

    float overTime(QPointF place) const {
        if (!QRectF(0, 0, cubeSide, cubeSide).contains(place)) return std::numeric_limits<float>::quiet_NaN();
        float sum = 0;
        for (std::int64_t slice = 0; slice < slices; ++slice)
            sum += at(slice, place);
        return sum / static_cast<float>(slices);
    }
};

} // namespace

std::vector<float> EventSample::ontoFrames(std::span<const CubeEvent> events,
                                           const std::function<float(std::size_t)>& weight) const {
    std::vector<float> sums(streamFrames), counts(streamFrames);
    for (std::size_t index = 0; index < events.size(); ++index) {
        const qsizetype frame = std::min(cube.timeOf(events[index].t) / frameUs, streamFrames - 1);
        sums[frame] += weight(index);
        ++counts[frame];
    }
    std::ranges::transform(sums, counts, sums.begin(), std::divides<>());
    return sums;
}

std::span<const CubeEvent> ShownEvents::slice(qsizetype index, qsizetype count) const {
    const auto startOf = [&](qsizetype at) {
        if (at == count) return events.end();
        return std::ranges::lower_bound(events, static_cast<float>(at) / static_cast<float>(count), {}, &CubeEvent::t);
    };
    return {startOf(index), startOf(index + 1)};
}

EventPipeline::EventPipeline(Recipe recipe, const QJsonObject& inputShape)
    : recipe_(std::move(recipe)), sensor_(inputShape[u"width"].toInt(), inputShape[u"height"].toInt()) {
    if (setting(u"widths").toArray().isEmpty()) refuse(u"widths needs a value for every layer."_s);
    if (setting(u"batch").toInt() < 2) refuse(u"The norms of %1 need a batch of 2 or more."_s.arg(recipe_.model));
}

QString EventPipeline::objection(const QJsonObject& streamDetails) const {
    return streamDetails.contains(u"excerpt_us") ? QString()
                                                 : EventCube::objection(streamDetails[u"events"].toInteger());
}

std::shared_ptr<const Sample> EventPipeline::prepare(const Stream& stream) const {
    const auto& events = dynamic_cast<const EventStream&>(stream);
    auto sample = std::make_shared<EventSample>();
    sample->cube = EventCube::read(events, {}, NoiseSettings::fromJson(recipe_.settings), sensor_);
    sample->placing = Framing::fromJson(recipe_.settings).of(sample->cube);
    sample->streamSensor = events.sensor();
    sample->frameUs = events.frameUs();
    sample->streamFrames = std::ssize(events.frameTimes());
    return sample;
}

std::shared_ptr<const Sample> EventPipeline::hide(engine::Network& /*network*/, const Sample& sample,
                                                  const Stream& /*stream*/, const Mask& mask,
                                                  const JobContext& /*job*/) const {
    auto left = std::make_shared<EventSample>(dynamic_cast<const EventSample&>(sample));
    const QSizeF sensor = left->streamSensor;
    std::vector<CubeEvent>& events = left->cube.events;
    const std::vector<CubeEvent> first(std::from_range, events | std::views::take(1));
    std::erase_if(events, [&](CubeEvent event) {
        return mask.covers(left->cube.timeOf(event.t),
                           {(event.x + 0.5) / sensor.width(), (event.y + 0.5) / sensor.height()});
    });
    if (events.empty()) events = first; // a graph needs a node
    return left;
}

engine::NetworkSpec EventPipeline::specOf(qsizetype classes) const {
    engine::NetworkSpec spec{
        .architecture = recipe_.model.toStdString(), .classes = classes, .dropout = setting(u"dropout").toDouble()};
    for (const auto& [name, value] : recipe_.settings.asKeyValueRange())
        spec.sizes[name.toString().toStdString()] =
            value.isArray() ? integersOf(value) : std::vector<std::int64_t>{value.toVariant().toLongLong()};
    return spec;
}

ShownEvents EventPipeline::show(const Showing& showing) const {
    const auto& sample = dynamic_cast<const EventSample&>(*showing.sample);
    if (!showing.seed) return {.events = sample.cube.events, .placing = sample.placing};
    Random random{*showing.seed};
    const auto around = [&](QStringView name) { return setting(name).toDouble() * random.uniform(-1, 1); };

    QTransform change = QTransform::fromTranslate(cubeSide / 2, cubeSide / 2);
    const double across = around(u"shift"), down = around(u"shift");
    change.translate(cubeSide * across, cubeSide * down).rotate(around(u"rotate"));
    const double wider = 1 + around(u"stretch"), taller = 1 + around(u"stretch");
    const bool mirrored = random.below(2) == 0 && setting(u"mirror").toBool();
    change.scale(mirrored ? -wider : wider, taller).translate(-cubeSide / 2, -cubeSide / 2);
    ShownEvents shown{.placing = sample.placing * change, .seed = random.next()};

    const auto length = static_cast<float>(random.uniform(setting(u"crop").toDouble(), 1));
    const auto start = static_cast<float>(random.uniform(0, 1 - length));
    const auto dropped = static_cast<std::uint64_t>(random.uniform(0, setting(u"thin").toDouble()) * 65'536);
    const std::vector<CubeEvent>& all = sample.cube.events;
    const std::span span(std::ranges::lower_bound(all, start, {}, &CubeEvent::t),
                         std::ranges::upper_bound(all, start + length, {}, &CubeEvent::t));
    shown.events.resize(span.size());
    std::size_t kept = 0;
    for (CubeEvent event : span) {
        event.t = std::min((event.t - start) / length, 1.0F);
        shown.events[kept] = event;
        kept += random.next() >> 48U >= dropped ? 1 : 0;
    }
    shown.events.resize(kept);
    return shown;
}

Explanation EventPipeline::explanation(const QString& title) const {
    Explanation blank{.title = title, .measure = u"activation (mean |x|)"_s, .input = recipe_.settings};
    blank.input[u"width"] = sensor_.width();
    blank.input[u"height"] = sensor_.height();
    return blank;
}

QList<Explanation> EventPipeline::explainMaps(const EventSample& sample, const NamedArrays& outputs) const {
    const QSize whole = sample.streamSensor,
                size = whole.boundedTo(whole.scaled(128, 128, Qt::KeepAspectRatio)).expandedTo({1, 1});
    const double pixel = 1.0 * whole.width() / size.width();
    const std::vector<CubeEvent>& events = sample.cube.events;
    QList<Explanation> layers;
    for (int index = 1; outputs.contains("map" + std::to_string(index)); ++index) {
        const Array& array = outputs.at("map" + std::to_string(index));
        const Map map{array.values(), array.shape().at(1), array.shape().at(2), array.shape().at(3)};
        Explanation& layer = layers.emplaceBack(explanation(u"Layer %1"_s.arg(index)));
        layer.partsAsPicture = size;
        for (int y = 0; y < size.height(); ++y)
            for (int x = 0; x < size.width(); ++x)
                layer.parts.push_back(
                    map.overTime(sample.placing.map(QPointF(x + 0.5, y + 0.5) * pixel - QPointF(0.5, 0.5))));
        layer.frames = sample.ontoFrames(events, [&](std::size_t at) {
            return map.at(Map::along(events[at].t, map.slices),
                          sample.placing.map(QPointF(events[at].x, events[at].y)));
        });
    }
    layers.prepend(meanOf(layers, u"All layers"_s));
    return layers;
}

} // namespace kinelens
