#include "core/events/downsampling.h"
#include "core/events/graph_recipe.h"
#include "tests/support/event_files.h"
#include "tests/support/properties.h"
#include "tests/support/test_support.h"

#include <set>

using namespace kinelens;
using namespace kinelens::testing;

class EventsTest : public QObject {
    Q_OBJECT

    static EventCube cubeOf(const Events& events, QSize sensor) {
        return EventCube::read(*eventStreamOf(recordingOf(events, sensor)), {}, {});
    }

    static Events filtered(Events events, const NoiseSettings& settings) {
        std::ranges::stable_sort(events, {}, &Event::t);
        const auto stream = eventStreamOf(recordingOf(events, {64, 64}));
        NoiseFilter(settings, *stream).apply(events);
        return events;
    }

    /// The method as it is described, by sorting. Each box is the places of its events.
    static void cutPlainly(std::vector<std::array<float, 3>> points, std::array<float, 3> low,
                           std::array<float, 3> high, std::size_t limit,
                           std::vector<std::vector<std::array<float, 3>>>& boxes) {
        if (points.size() <= limit) {
            boxes.push_back(points);
            return;
        }
        int axis = 0;
        for (const int other : {1, 2})
            if (high[other] - low[other] > high[axis] - low[axis]) axis = other;
        std::ranges::sort(points, {}, [&](const auto& point) { return std::pair(point[axis], point[2]); });
        const auto middle = points.begin() + (std::ssize(points) + 1) / 2;
        auto lowerHigh = high, upperLow = low;
        lowerHigh[axis] = upperLow[axis] = (*middle)[axis];
        cutPlainly({points.begin(), middle}, low, lowerHigh, limit, boxes);
        cutPlainly({middle, points.end()}, upperLow, high, limit, boxes);
    }

private Q_SLOTS:
    void rangesPartTheEventsWhereverTheyAreCut() {
        QVERIFY(rc::check([] {
            Events events = randomEvents(*rc::gen::inRange(1, 3000), {9, 7}, *rc::gen::arbitrary<quint8>(),
                                         *rc::gen::element(0, 3, 900, 70'000));
            for (std::size_t index = 5; index < events.size(); index += 17)
                events[index].t -= 3; // as a sensor's do
            const auto stream = eventStreamOf(recordingOf(events, {9, 7}));
            const qint64 cut = *rc::gen::inRange<qint64>(0, stream->durationUs() + 2);
            Events joined = stream->read({.end = cut}, EventStream::As::Recorded);
            RC_ASSERT(std::ranges::all_of(joined, [&](const Event& event) { return event.t - events[0].t < cut; }));
            joined.append_range(stream->read({.begin = cut}, EventStream::As::Recorded));
            RC_ASSERT(joined == events);
            const std::vector<float> rates = stream->activity({});
            const double counted =
                std::accumulate(rates.begin(), rates.end(), 0.0) * static_cast<double>(stream->frameUs()) / 1e6;
            RC_ASSERT(std::abs(counted - static_cast<double>(events.size())) < 0.1);
        }));
    }

    void aLongRecordingGrowsOnTheDiskAndLeavesNothingBehind() {
        const QTemporaryDir folder;
        const Events events = randomEvents(2'500'000, {640, 480});
        {
            const Recording recording = recordingOf(events, {640, 480}, {.scratchFolder = folder.path()});
            QVERIFY(recording.arrays.empty() && !QDir(folder.path()).isEmpty());
            QVERIFY(recordedEvents(recording) == events);
        }
        QVERIFY(QDir(folder.path()).isEmpty());
    }

    void turnsAgreeWithThoseOfPictures() {
        for (const int turn : {0, 90, 180, 270})
            for (const bool flip : {false, true}) {
                const Orientation orientation{.flipY = flip, .turnDegrees = turn};
                QImage picture(5, 3, QImage::Format_RGB32);
                picture.fill(Qt::black);
                picture.setPixelColor(1, 0, Qt::white);
                Events events{{0, 1, 0, 1}};
                orientation.apply(events, picture.size());
                QCOMPARE(orientation.apply(picture).size(), orientation.upright(picture.size()));
                QCOMPARE(orientation.apply(picture).pixelColor(events[0].x, events[0].y), QColor(Qt::white));
            }
    }

    void eachFilterDropsItsOwnKindOfNoise() {
        Events edge, flicker, hot; // an edge that moves a pixel in 2 ms
        for (quint16 x = 0; x < 30; ++x)
            for (quint16 y = 10; y < 30; ++y) {
                edge.push_back({std::int64_t{2000} * x, x, y, 1});
                flicker.push_back({500'000, x, y, 1});
            }
        for (std::int64_t time = 0; time < 60'000; time += 1000)
            hot.push_back({time, 50, 50, 0});
        const auto with = [&](const Events& noise) {
            Events all = edge;
            all.append_range(noise);
            return all;
        };
        QCOMPARE(filtered(with(hot), {.hotPixels = 10}), edge);
        QCOMPARE(filtered(hot, {.refractoryMs = 3}).size(), 20U);
        QCOMPARE(filtered(with(hot), {.supportMs = 5}), Events(edge.begin() + 1, edge.end()));
        QCOMPARE(filtered(with(flicker), {.supportMs = 5}).size(), 2 * edge.size() - 2);
        QCOMPARE(filtered(with(flicker), {.motionMs = 5}), Events(edge.begin() + 20, edge.end()));
    }

    void downsamplingTakesOneEventOfEachBox() {
        QVERIFY(rc::check([] {
            Events events = randomEvents(*rc::gen::inRange(2, 1500), {128, 60}, *rc::gen::arbitrary<quint8>());
            for (std::int64_t index = 0; Event& event : events)
                event.t += index++; // no two at once, so that the boxes are beyond doubt
            const EventCube cube = cubeOf(events, {128, 60});
            const auto limit = *rc::gen::inRange(1, 50);
            const auto placeOf = [](CubeEvent event) {
                return std::array{static_cast<float>(event.x), static_cast<float>(event.y), event.t * cubeSide};
            };
            std::vector<std::array<float, 3>> points;
            std::array<float, 3> low{1e9, 1e9, 1e9}, high{};
            for (const CubeEvent event : cube.events)
                for (int axis = 0; const float value : points.emplace_back(placeOf(event))) {
                    low[axis] = std::min(low[axis], value);
                    high[axis] = std::max(high[axis], value);
                    ++axis;
                }
            std::vector<std::vector<std::array<float, 3>>> boxes;
            cutPlainly(points, low, high, limit, boxes);

            Random random{3};
            const std::vector<CubeEvent> chosen = downsample(cube.events, limit, {}, random);
            RC_ASSERT(chosen.size() == boxes.size() && std::ranges::is_sorted(chosen, {}, &CubeEvent::t));
            std::set<std::array<float, 3>> places;
            for (const CubeEvent event : chosen)
                places.insert(placeOf(event));
            for (const auto& box : boxes)
                RC_ASSERT(std::ranges::count_if(box, [&](const auto& point) { return places.contains(point); }) == 1);
        }));
    }

    void graphsAndPoolingMatchPlainLoops() {
        const EventCube cube = cubeOf(randomEvents(6000, {128, 128}), {128, 128});
        for (const float radius : {0.5F, 9.0F, 60.0F}) {
            const GraphStages stages = GraphRecipe{.box = 10, .radius = radius, .cells = {24}}.build(cube.events, {});
            const std::vector<QVector3D>& nodes = stages.graph.nodes;
            QCOMPARE(nodes.size(), 1024U);
            const auto cellOf = [&](int node) { return VoxelGrid{24}.cellOf(nodes[node]); };
            std::multiset<std::pair<int, int>> expected, found, foundPooled;
            std::set<std::pair<int, int>> pooled;
            for (int node = 0; node < std::ssize(nodes); ++node) {
                for (int other = node + 1, added = 0; other < std::ssize(nodes) && added < 33; ++other) {
                    if (nodes[node].distanceToPoint(nodes[other]) > radius) continue;
                    ++added;
                    expected.insert({{node, other}, {other, node}});
                    if (cellOf(node) != cellOf(other))
                        pooled.insert({{cellOf(node), cellOf(other)}, {cellOf(other), cellOf(node)}});
                }
                for (const int neighbour : stages.graph.neighboursOf(node))
                    found.emplace(node, neighbour);
            }
            QVERIFY(found == expected);
            const PooledGraph& next = stages.pooled[0];
            for (int node = 0; node < std::ssize(next.cells); ++node) {
                QCOMPARE(VoxelGrid{24}.cellOf(next.graph.nodes[node]), next.cells[node]);
                for (const int neighbour : next.graph.neighboursOf(node))
                    foundPooled.emplace(next.cells[node], next.cells[neighbour]);
            }
            QVERIFY(std::ranges::equal(foundPooled, pooled));
        }
    }

    void theDefaultGraphAdaptsToTheSensorAndTheCount() {
        for (const auto& [count, side] : {std::pair(1000, 34), {300'000, 1280}}) {
            const EventCube cube = cubeOf(randomEvents(count, {side, side}), {side, side});
            const EventGraph graph = GraphRecipe().build(cube.events, Framing().of(cube)).graph;
            QCOMPARE(graph.nodes.size(), 512U);
            QCOMPARE_GT(graph.pairs(), 80);
            QCOMPARE_LT(graph.pairs(), 250); // what nodes at random would have
        }
    }
};

KINELENS_TEST(EventsTest);
#include "events_test.moc"
