#include "core/events/event_cube.h"

#include "core/base/random.h"

namespace kinelens {

QString EventCube::objection(qint64 events) {
    if (events <= 100'000'000) return {};
    return u"It has %1, and a model takes at most 100 million. Cut it into clips."_s.arg(counted(events, u"event"_s));
}

EventCube EventCube::read(const EventStream& stream, TimeRange range, const NoiseSettings& noise, QSize usualSensor) {
    const qint64 count = stream.countAtMost(range);
    if (const QString text = objection(count); !text.isEmpty()) fail(text);
    NoiseFilter filter(noise, stream, range);
    // At random, since every nth event of a sensor that is read row by row would make stripes.
    Random random{0};
    const double share = static_cast<double>(mostEventsKept) / static_cast<double>(std::max<qint64>(count, 1));
    Events kept;
    kept.reserve(std::min(count, mostEventsKept + mostEventsKept / 100));
    stream.forEachBlock(range, EventStream::As::Shown, [&](Events& block) {
        filter.apply(block);
        if (share < 1) std::erase_if(block, [&](const Event&) { return random.uniform() >= share; });
        kept.append_range(block);
    });

    EventCube cube{.sensor = stream.sensor()};
    if (kept.empty()) return cube;
    cube.firstUs = kept.front().t;
    cube.lastUs = kept.back().t;
    const auto length = static_cast<double>(std::max<qint64>(1, cube.lastUs - cube.firstUs));
    cube.events.reserve(kept.size());
    bool fitsUsual = stream.sensorIsInferred();
    for (const Event& event : kept) {
        fitsUsual = fitsUsual && event.x < usualSensor.width() && event.y < usualSensor.height();
        cube.events.push_back({.x = event.x,
                               .y = event.y,
                               .on = event.on,
                               .t = static_cast<float>(static_cast<double>(event.t - cube.firstUs) / length)});
    }
    if (fitsUsual) cube.sensor = usualSensor;
    return cube;
}

Framing Framing::fromJson(const QJsonObject& settings) {
    return {.centre = settings[u"centre"].toBool(), .spread = settings[u"spread"].toDouble()};
}

QTransform Framing::of(const EventCube& cube) const {
    std::array middle{(cube.sensor.width() - 1) / 2.0, (cube.sensor.height() - 1) / 2.0};
    const double fitting = cubeSide / static_cast<double>(std::max(cube.sensor.width(), cube.sensor.height()));
    std::array scale{fitting, fitting};
    for (std::size_t axis = 0; axis < 2 && !cube.events.empty() && (centre || spread > 0); ++axis) {
        std::int64_t sum = 0, squares = 0;
        for (const CubeEvent event : cube.events) {
            const std::int64_t pixel = axis == 0 ? event.x : event.y;
            sum += pixel;
            squares += pixel * pixel;
        }
        const auto count = static_cast<double>(cube.events.size());
        const double mean = static_cast<double>(sum) / count;
        if (centre) middle.at(axis) = mean;
        if (spread > 0)
            scale.at(axis) = spread / std::sqrt(std::max(static_cast<double>(squares) / count - mean * mean, 1.0));
    }
    return QTransform()
        .translate(cubeSide / 2, cubeSide / 2)
        .scale(scale[0], scale[1])
        .translate(-middle[0], -middle[1]);
}

} // namespace kinelens
