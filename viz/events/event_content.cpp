#include "viz/events/event_content.h"

#include "core/json.h"

namespace kinelens {
namespace {

constexpr qint64 mostEventsInSpan = 3'000'000;
constexpr qint64 longestSpanUs = 12'000'000;
constexpr int slabFrames = 3;

const QStringList& filterKeys() {
    static const QStringList keys{u"hot_pixels"_s, u"refractory"_s, u"support"_s, u"motion"_s};
    return keys;
}

/// The run's, or where that filters nothing and the user asks to see filters, two that suit most recordings.
QJsonObject filtersOf(const SceneRequest& request) {
    QJsonObject filters;
    for (const QString& key : filterKeys())
        filters[key] = request.input[key].toDouble();
    if (!request.overlays.filters) return filters;
    if (!NoiseSettings::fromJson(filters).any())
        filters = overlaid(filters, {{u"hot_pixels"_s, 10}, {u"support"_s, 50}});
    for (const QString& key : filterKeys())
        if (request.moved.contains(key)) filters[key] = request.moved[key];
    return filters;
}

} // namespace

QList<SceneSlider> eventSliders() {
    const QList<double> times{0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200};
    return {
        {u"slab"_s,
         u"Slab"_s,
         u"How much time the slab and the pictures cover"_s,
         u" ms"_s,
         {0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000}},
        {u"box"_s,
         u"Box"_s,
         u"The most events in a box, of which one becomes a node"_s,
         {},
         {2, 3, 4, 6, 8, 12, 16, 20, 30, 40, 60, 80, 120, 160, 240, 320, 640, 1280, 2560, 5120},
         &Overlays::graph},
        {u"radius"_s,
         u"Radius"_s,
         u"Nodes this close in the cube of 128 are joined"_s,
         {},
         {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 24},
         &Overlays::graph},
        {u"hot_pixels"_s,
         u"Hot pixels"_s,
         u"Drop pixels that fire this many times as often as their neighbours"_s,
         u"×"_s,
         {0, 2, 3, 5, 10, 20, 50, 100},
         &Overlays::filters},
        {u"refractory"_s, u"Refractory"_s, u"Drop a pixel's events for this long after one"_s, u" ms"_s, times,
         &Overlays::filters},
        {u"support"_s, u"Support"_s, u"Drop an event unless a neighbour fired this recently"_s, u" ms"_s, times,
         &Overlays::filters},
        {u"motion"_s, u"Motion"_s, u"Drop an event unless the neighbours that fired this recently show a moving edge"_s,
         u" ms"_s, times, &Overlays::filters},
    };
}

std::span<const Event> within(const Events& events, TimeRange range) {
    return {std::ranges::lower_bound(events, range.begin, {}, &Event::t),
            std::ranges::lower_bound(events, range.end, {}, &Event::t)};
}

SceneRequest EventContent::requestAt(const EventStream& stream, qint64 timeUs, SceneRequest wanted) {
    // Halving from the whole gives every time within a span that same span.
    qint64 first = 0, end = std::ssize(stream.frameTimes());
    const auto range = [&] {
        return TimeRange{.begin = first * stream.frameUs(),
                         .end = std::min(end * stream.frameUs(), stream.durationUs())};
    };
    while (end - first > 1 && (stream.countAtMost(range()) > mostEventsInSpan ||
                               (!wanted.overlays.graph && range().end - range().begin > longestSpanUs))) {
        const qint64 middle = (first + end) / 2;
        (timeUs < middle * stream.frameUs() ? end : first) = middle;
    }
    wanted.range = range();
    wanted.overlays.trails = false;
    if (!wanted.overlays.graph) {
        wanted.input = wanted.overlays.filters ? filtersOf(wanted) : QJsonObject();
        if (wanted.overlays.filters) wanted.moved = overlaid(wanted.moved, wanted.input);
    }
    return wanted;
}

EventContent::EventContent(const EventStream& stream, const SceneRequest& request)
    : sensor(stream.sensor()), range(request.range), frameUs(stream.frameUs()),
      slabUs(qRound64(request.moved[u"slab"].toDouble(slabFrames * static_cast<double>(frameUs) / 1000) * 1000)) {
    used = filtersOf(request);
    used[u"slab"] = static_cast<double>(slabUs) / 1000;
    const NoiseSettings noise = NoiseSettings::fromJson(used);
    isFiltered = request.overlays.filters;
    readEvents(stream, isFiltered ? noise : NoiseSettings());
    if (const Mask& mask = request.overlays.hidden; !mask.isEmpty())
        std::erase_if(kept, [&](const Event& event) {
            return mask.covers(event.t, {(event.x + 0.5) / sensor.width(), (event.y + 0.5) / sensor.height()});
        });
    readPictures(stream);
    if (request.overlays.graph) buildGraph(stream, request, noise);
}

void EventContent::readEvents(const EventStream& stream, const NoiseSettings& noise) {
    TimeRange read{.begin = range.begin - slabUs, .end = range.end};
    while (read.begin < range.begin && stream.countAtMost({read.begin, range.begin}) > mostEventsInSpan)
        read.begin += (range.begin - read.begin + 1) / 2;
    // Only a single frame can hold more than a span may.
    const qint64 stride = (stream.countAtMost(read) - 1) / (2 * mostEventsInSpan) + 1;
    NoiseFilter filter(noise, stream, read);
    kept.reserve(stream.countAtMost(read) / stride + 1);
    qint64 seen = 0, count = 0, keptCount = 0;
    stream.forEachBlock(read, EventStream::As::Shown, [&](const Events& block) {
        for (const Event& event : block) {
            const bool keeps = !isFiltered || filter.keeps(event);
            if (stride == 1 || seen++ % stride == 0) (keeps ? kept : removed).push_back(event);
            count += event.t >= range.begin ? 1 : 0;
            keptCount += event.t >= range.begin && keeps ? 1 : 0;
        }
    });
    caption = counted(count, u"event"_s);
    if (isFiltered && count > 0)
        caption = u"Filters keep %1 of %2"_s.arg(percent(static_cast<double>(keptCount) / static_cast<double>(count)),
                                                 caption);
    if (range.end - range.begin < stream.durationUs()) caption += u" in this span"_s;
    caption += u", %1×%2"_s.arg(sensor.width()).arg(sensor.height());
    if (stream.sensorIsInferred()) caption += u" (inferred)"_s;
}

void EventContent::readPictures(const EventStream& stream) {
    constexpr qsizetype mostPictures = 200;
    const std::vector<std::int64_t> times = stream.pictureTimes();
    if (times.empty()) return;
    const qsizetype first = frameAt(times, stream.startUs() + range.begin),
                    last = frameAt(times, stream.startUs() + range.end);
    for (qsizetype index = first; index <= last; index += (last - first) / mostPictures + 1) {
        QImage picture = stream.upright(stream.picture(index));
        if (picture.width() > 400) picture = picture.scaledToWidth(400, Qt::SmoothTransformation);
        pictures.push_back({times[index] - stream.startUs(), picture});
    }
}

void EventContent::buildGraph(const EventStream& stream, const SceneRequest& request, const NoiseSettings& noise) {
    // An image model's settings, or those of one that cuts a clip into slices, make no graph of the whole.
    const bool hasRun = request.input.contains(u"stage");
    const QJsonObject settings = overlaid(hasRun ? request.input : QJsonObject(), request.moved);
    const EventCube cube =
        EventCube::read(stream, range, noise, {settings[u"width"].toInt(), settings[u"height"].toInt()});
    const GraphStages stages = GraphRecipe::fromJson(settings).build(cube.events, Framing::fromJson(settings).of(cube));
    const auto stage = static_cast<std::size_t>(settings[u"stage"].toInt());
    graph = stages.at(stage);
    for (const CubeEvent event : stage == 0 ? std::span(stages.events) : std::span<const CubeEvent>())
        nodeIsOn.push_back(event.on != 0);
    graphRange = {.begin = cube.firstUs, .end = cube.lastUs + 1};
    used[u"box"] = stages.box;
    used[u"radius"] = stages.radius;

    const bool isWhole = range.end - range.begin == stream.durationUs();
    graphIsTheRuns = hasRun && isWhole && !request.moved.contains(u"box") && !request.moved.contains(u"radius") &&
                     noise == NoiseSettings::fromJson(request.input);
    caption =
        u"%1, %2, %3 isolated"_s.arg(counted(std::ssize(graph->nodes), u"node"_s), counted(graph->pairs(), u"edge"_s),
                                     QLocale(QLocale::English).toString(graph->isolatedNodes()));
    if (!isWhole) caption += u", in this span"_s;
    if (hasRun && !graphIsTheRuns) caption += u" (not the run's graph)"_s;
}

TimeRange EventContent::slabAt(qint64 timeUs) const {
    const qint64 end = std::min((timeUs / frameUs + 1) * frameUs, range.end);
    return {.begin = end - slabUs, .end = end};
}

const CameraFrame* EventContent::pictureAt(qint64 timeUs) const {
    if (pictures.empty()) return nullptr;
    const auto next = std::ranges::upper_bound(pictures, timeUs, {}, &CameraFrame::t);
    return next == pictures.begin() ? &pictures.front() : &*std::prev(next);
}

} // namespace kinelens
