// event_bench FILE prints the seconds that decoding the file takes, and its events. With BOX and RADIUS it prints
// those that building its graph takes, and the graph's nodes and edges. Each time is the best of a few.

#include "actions/import/import.h"
#include "core/events/graph_recipe.h"

#include <QElapsedTimer>

#include <print>

using namespace kinelens;

namespace {

template <typename Work>
double bestOfSome(const Work& work) {
    double best = std::numeric_limits<double>::infinity();
    for (int trial = 0; trial < 5; ++trial) {
        QElapsedTimer timer;
        timer.start();
        work();
        best = std::min(best, static_cast<double>(timer.nsecsElapsed()) / 1e9);
    }
    return best;
}

void timeDecoding(const QString& path) {
    const Importer* importer = recognise(path);
    if (importer == nullptr) fail(whyUnrecognised(path));
    qint64 events = 0;
    const double seconds = bestOfSome([&] {
        events = importer->list(path, {}).first().read({}, {.factsOnly = true}).details[u"events"].toInteger();
    });
    std::println("{} {}", seconds, events);
}

void timeGraph(const QString& path, const GraphRecipe& recipe) {
    const EventCube cube =
        EventCube::read(dynamic_cast<const EventStream&>(*openStream(readRecording(path).recording)), {}, {});
    GraphStages stages;
    const double seconds = bestOfSome([&] { stages = recipe.build(cube.events, Framing().of(cube)); });
    std::println("{} {} {}", seconds, stages.graph.nodes.size(), stages.graph.pairs());
}

} // namespace

int main(int argc, char** argv) {
    const auto done = attempt([&] {
        const QStringList words(argv + 1, argv + argc);
        if (words.size() == 3)
            timeGraph(words[0], {.box = words[1].toInt(), .radius = words[2].toFloat()});
        else
            timeDecoding(words.value(0));
    });
    if (!done) qCritical("%s", qPrintable(done.error().message));
    return done ? 0 : 1;
}
