#include "actions/from_video/simulate_events.h"

#include "actions/import/import.h"
#include "core/events/event_recorder.h"
#include "core/events/event_sensor.h"
#include "core/files.h"

namespace kinelens {
namespace {

/// The logarithm of each grey, over a floor of light that keeps a codec's noise in the dark from firing.
std::array<float, 256> makeLevels() {
    std::array<float, 256> levels{};
    for (const auto [grey, level] : std::views::enumerate(levels))
        level = std::log(static_cast<float>(grey) + 20);
    return levels;
}

} // namespace

SimulatedCamera SimulatedCamera::of(const QJsonObject& details) {
    const SimulatedCamera camera{.threshold = details[u"threshold"].toDouble(),
                                 .shortSide = details[u"short_side"].toInt()};
    camera.check();
    return camera;
}

void SimulatedCamera::check() const {
    if (!(threshold >= 0.05 && threshold <= 2)) refuse(u"The threshold is from 0.05 to 2."_s);
    if (shortSide < 16 || shortSide > 1080) refuse(u"The sensor's short side is from 16 to 1,080 pixels."_s);
}

std::optional<Recording> SimulatedCamera::film(const VideoStream& video, const FramesDone& onFrames,
                                               const ReadContext& context) const {
    static const std::array<float, 256> levelOf = makeLevels();
    const int side = std::min({shortSide, video.shape().width(), video.shape().height()});
    const QSize size = video.shape()
                           .scaled(side, side, Qt::KeepAspectRatioByExpanding)
                           .boundedTo({longestSensorSide, longestSensorSide});
    EventSensor sensor(size, static_cast<float>(threshold));
    EventRecorder recorder(context);
    recorder.describe(size);
    recorder.startAt(0);
    const std::unique_ptr<FrameSource> source = video.openFrames();
    std::vector<float> levels(qsizetype{size.width()} * size.height());
    bool fired = false;
    for (const auto [frame, time] : std::views::enumerate(video.frameTimes())) {
        const QImage grey = source->at(frame)(size, QImage::Format_Grayscale8);
        for (int y = 0; y < size.height(); ++y)
            std::ranges::transform(std::span(grey.constScanLine(y), size.width()), &levels[qsizetype{y} * size.width()],
                                   [](uchar value) { return levelOf[value]; });
        const Events events = sensor.see(levels, time);
        fired = fired || !events.empty();
        recorder.add(events);
        onFrames(1);
    }
    if (!fired) return {};
    Recording recording = recorder.finish();
    recording.details[u"simulated"] = true;
    recording.details[u"threshold"] = threshold;
    recording.details[u"short_side"] = shortSide;
    return recording;
}

MadeStreams simulateEvents(const Project& project, const VideoChoice& choice, SimulatedCamera camera, JobContext& job) {
    camera.check();
    const auto lock = waitForImports(project, job);
    makeFolder(project.arrays().folder());
    return makeStreams(project, choice,
                       {.role = simulatedRole,
                        .stage = u"Simulating events"_s,
                        .make =
                            [&](const VideoStream& video, const FramesDone& onFrames) {
                                return camera.film(video, onFrames, {.scratchFolder = project.arrays().folder()});
                            }},
                       job);
}

QString summaryOfSimulation(const MadeStreams& made) {
    return made.summary(u"Simulated the events of"_s, u"Nothing changes enough in"_s);
}

} // namespace kinelens
