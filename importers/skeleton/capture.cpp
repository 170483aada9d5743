#include "importers/skeleton/capture.h"

#include "core/skeleton/conversion.h"
#include "importers/skeleton/choose_layout.h"

namespace kinelens {
namespace {

constexpr qsizetype mostPoints = 100'000'000;

void useLayout(Capture& capture, const Layout& wanted) {
    Skeletons& skeletons = capture.skeletons;
    if (const Conversion* conversion =
            capture.jointsAreNamed ? Conversion::between(*skeletons.layout, wanted) : nullptr) {
        skeletons = conversion->of(skeletons);
        capture.confidence = conversion->ofConfidence(capture.confidence);
        if (!skeletons.invented.empty())
            capture.notes << u"These joints are invented from others: %1."_s.arg(
                wanted.namesOf(skeletons.invented).join(u", "));
    } else if (capture.jointsAreNamed) {
        fail(u"It lacks joints that the layout %1 names. Its own are %2."_s.arg(wanted.name,
                                                                                someOf(skeletons.layout->joints, 40)));
    } else if (wanted.jointCount() != skeletons.joints()) {
        fail(u"It has %1, and the layout %2 has %3."_s.arg(counted(skeletons.joints(), u"joint"_s), wanted.name,
                                                           QString::number(wanted.jointCount())));
    }
    skeletons.layout = &wanted;
}

const Layout* likelyLayout(const Capture& capture) {
    if (capture.jointsAreNamed) return nullptr;
    return capture.usualLayout != nullptr ? capture.usualLayout : judgeLayout(capture.skeletons);
}

/// Data that was centred has a joint of its trunk at zero, and that one is not missing.
void markZerosMissing(Skeletons& skeletons) {
    const std::optional<Landmarks>& at = skeletons.layout->landmarks;
    const auto mayBeOrigin = [&](int joint) {
        return joint == 0 || (at && (joint == at->centre[0] || joint == at->pelvis[0] || joint == at->neck[0]));
    };
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
        for (qsizetype person = 0; person < skeletons.people; ++person) {
            const std::span<QVector3D> pose = skeletons.pose(frame, person);
            const bool centred = skeletons.coordinates == 3 && std::ranges::any_of(pose, [](QVector3D point) {
                                     return isPresent(seenOrMissing(point));
                                 });
            for (int joint = 0; joint < skeletons.joints(); ++joint)
                if (!centred || !mayBeOrigin(joint)) pose[joint] = seenOrMissing(pose[joint]);
        }
}

Array timesOf(const Capture& capture, const ReadOptions& options) {
    const double rate =
        options.framesPerSecond > 0 ? options.framesPerSecond : capture.framesPerSecond.value_or(assumedRate);
    const bool timed = !capture.seconds.empty() && options.framesPerSecond == 0;
    const std::vector<double>& ticks = timed ? capture.seconds : capture.frameNumbers;
    if (!(rate >= 0.001 && rate <= 100'000)) fail(u"Its rate, %1 frames a second, cannot be right."_s.arg(rate));
    if (ticks.empty()) return regularTimes(capture.skeletons.frames(), rate);
    std::vector<std::int64_t> times;
    for (const double tick : ticks) {
        const double seconds = (tick - ticks.front()) / (timed ? 1 : rate);
        if (!(seconds >= 0 && seconds < 1e9) || (!times.empty() && qRound64(1e6 * seconds) < times.back()))
            fail(u"Its times do not rise at frame %1."_s.arg(times.size()));
        times.push_back(qRound64(1e6 * seconds));
    }
    return {{std::ssize(times)}, times};
}

/// Units that give a body of a human's size are taken for metres, or for the nearest usual unit.
double judgeScale(const Skeletons& skeletons) {
    const double size = bodySize(skeletons);
    if (size <= 0) return 1;
    for (const double scale : {1.0, 0.01, 0.001})
        if (skeletons.coordinates == 3 && scale * size > 0.5 * usualBodySize && scale * size < 2.2 * usualBodySize)
            return scale;
    return usualBodySize / size;
}

Placement placementOf(const Capture& capture, const Skeletons& trusted, const ReadOptions& options,
                      QMap<QString, QString>& judged) {
    Placement placement{.up = options.up.isEmpty() ? capture.up : options.up,
                        .scale = capture.metresPerUnit > 0 ? capture.metresPerUnit : judgeScale(trusted)};
    if (placement.up.isEmpty()) {
        placement.up = judgeUp(trusted);
        // Pictures have y down, and whatever somebody does in one is no reason to turn it.
        if (trusted.coordinates == 2 && (placement.up != u"y" || placement.scale < 0.05)) placement.up = u"-y"_s;
        if (placement.up.isEmpty()) placement.up = u"y"_s;
        judged[u"up"_s] = placement.up;
    }
    if (trusted.coordinates == 2 && placement.up.endsWith(u'z')) fail(u"It is in 2D, so z cannot be up."_s);
    if (!capture.floorIsLevel && placement.up == u"y" && placement.scale == 1)
        placement.pitch = std::round(10.0 * cameraPitch(trusted)) / 10;
    return placement;
}

} // namespace

void Capture::allocate(const Layout& layout, qsizetype frames, qsizetype people, int coordinates) {
    if (people > mostPeople) fail(u"It has %1 people; the limit is %2."_s.arg(people).arg(mostPeople));
    if (frames > mostPoints / std::max<qsizetype>(1, people * layout.jointCount()))
        fail(u"It has more than %1, the limit."_s.arg(counted(mostPoints, u"joint position"_s)));
    skeletons = {.layout = &layout,
                 .people = people,
                 .points = std::vector(frames * people * layout.jointCount(), missingPoint),
                 .coordinates = coordinates};
}

Capture Capture::ofDepthCamera(Skeletons skeletons, double framesPerSecond) {
    return {.skeletons = std::move(skeletons), .framesPerSecond = framesPerSecond, .up = u"y"_s, .metresPerUnit = 1};
}

Recording toRecording(Capture capture, const ReadOptions& options) {
    if (capture.skeletons.points.empty()) fail(u"There is no body in any frame."_s);
    QMap<QString, QString> judged;
    // Before any joint is invented from them.
    if (capture.jointsAreNamed && std::exchange(capture.zerosAreMissing, false)) markZerosMissing(capture.skeletons);
    if (!options.layout.isEmpty()) {
        useLayout(capture, layoutNamed(options.layout));
    } else if (const Layout* likely = likelyLayout(capture)) {
        capture.skeletons.layout = likely;
        judged[u"layout"_s] = likely->name;
    }
    if (capture.zerosAreMissing) markZerosMissing(capture.skeletons);

    RecordedSkeletons recorded{.times = timesOf(capture, options),
                               .confidence = std::move(capture.confidence),
                               .leastConfidence = capture.leastConfidence,
                               .imageSize = capture.imageSize,
                               .projection = capture.projection};
    recorded.skeletons = std::move(capture.skeletons);
    recorded.placement = placementOf(capture, recorded.trusted(), options, judged);
    Recording recording = recorded.toRecording();
    recording.notes = capture.notes + recording.notes;
    recording.judged = judged;
    if (!capture.framesPerSecond && capture.seconds.empty() && options.framesPerSecond == 0)
        recording.details[untimedKey] = true;
    // Labels made elsewhere count frames as the file does.
    if (!capture.frameNumbers.empty() && capture.frameNumbers.front() != 0)
        recording.details[u"first_frame"] = capture.frameNumbers.front();
    return recording;
}

Member memberOf(const QString& name, std::function<Capture()> read) {
    return {.name = name, .read = [read = std::move(read)](const ReadOptions& options, const ReadContext&) {
                return toRecording(read(), options);
            }};
}

std::function<QList<Member>(const QString&, const ReadOptions&)> wholeFile(Capture (*read)(const QString& path)) {
    return [read](const QString& path, const ReadOptions&) {
        return QList<Member>{memberOf({}, [read, path] { return read(path); })};
    };
}

} // namespace kinelens
