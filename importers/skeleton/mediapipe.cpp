// MediaPipe has no file format, so this reads its results as scripts save them: a list of frames, whose landmarks have
// x, y, z and visibility.

#include "importers/containers/json_file.h"
#include "importers/skeleton/choose_layout.h"
#include "importers/skeleton/detections.h"
#include "importers/skeleton/formats.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

/// Metres are preferred, since the other coordinates are shares of a width and a height that the file does not give.
constexpr std::array listKeys{
    "pose_world_landmarks", "world_landmarks", "worldLandmarks",       "pose_landmarks", "poseLandmarks",
    "hand_world_landmarks", "hand_landmarks",  "multi_hand_landmarks", "landmarks",      "landmark"};

Detection readPose(JsonArray landmarks) {
    Detection detection;
    bool scored = false;
    for (const JsonValue landmark : landmarks) {
        const auto value = [&](const char* key, double otherwise) {
            return static_cast<float>(numberOf(landmark[key]).value_or(otherwise));
        };
        detection.points.push_back(seenOrMissing({value("x", missingValue), value("y", missingValue), value("z", 0)}));
        detection.confidence.push_back(value("visibility", 0));
        scored = scored || detection.confidence.back() > 0;
    }
    // Hands come with a visibility of 0, or with none.
    if (!scored) std::ranges::fill(detection.confidence, 1.0F);
    return detection;
}

/// A frame is a list of landmarks, a list of those for several people, or an object that holds either.
void findPoses(JsonValue value, std::vector<Detection>& poses) {
    if (const std::optional<JsonArray> list = arrayOf(value)) {
        if (list->at(0)["x"].error() == simdjson::SUCCESS) {
            poses.push_back(readPose(*list));
            return;
        }
        for (const JsonValue item : *list)
            findPoses(item, poses);
        return;
    }
    for (const char* key : listKeys)
        if (JsonValue inner; value[key].get(inner) == simdjson::SUCCESS) {
            findPoses(inner, poses);
            return;
        }
}

Capture readMediaPipe(const QString& path) {
    const JsonFile file(path);
    const JsonArray frames = file.root().is_array() ? JsonArray(file.root()) : listNamed(file.root(), "frames");
    std::vector<Detection> detections;
    std::vector<double> numbers;
    std::vector<double> seconds;
    for (const JsonValue frame : frames) {
        numbers.push_back(numberOf(frame["frame"]).value_or(static_cast<double>(numbers.size())));
        if (const auto milliseconds = numberOf(frame["timestamp_ms"])) seconds.push_back(*milliseconds / 1000);
        const std::size_t before = detections.size();
        findPoses(frame, detections);
        for (Detection& detection : std::span(detections).subspan(before))
            detection.frame = numbers.back();
    }
    if (detections.empty()) fail(u"There is no body in any frame."_s);
    const qsizetype joints = std::ssize(detections.front().points);
    const Layout& layout = joints == 33 || joints == 21 ? layouts().get(joints == 33 ? u"mediapipe-33"_s : u"hand-21"_s)
                                                        : numberedLayout(joints);
    const bool flat =
        std::ranges::all_of(detections.front().points, [](QVector3D point) { return !(std::abs(point.z()) > 0); });
    Capture capture = followPeople(std::move(detections), layout, flat ? 2 : 3, numbers);
    if (capture.frameNumbers == numbers && seconds.size() == numbers.size()) capture.seconds = seconds;
    capture.framesPerSecond = numberOf(file.root()["fps"]);
    capture.jointsAreNamed = layout.builtIn;
    capture.up = u"-y"_s;
    return capture;
}

Match scoreMediaPipe(const FileProbe& probe) {
    static const QRegularExpression start(
        uR"re((?s)\A\s*(?:\[|\{.*"frames"\s*:\s*\[).*(?:andmarks"\s*:\s*(?:null|\[\s*\])|\[\s*\{[^{}]*"x"\s*:[^{}]*"y"\s*:[^{}]*"(?:z|visibility)"))re"_s);
    return matchByContent(probe.suffix == u"json", start.match(probe.head).hasMatch());
}

} // namespace

Importer mediaPipeImporter() {
    return {.name = u"mediapipe"_s,
            .title = u"MediaPipe (.json)"_s,
            .kind = skeletonKindName,
            .score = scoreMediaPipe,
            .list = wholeFile(readMediaPipe)};
}

} // namespace kinelens
