// AlphaPose, and COCO's format for results: a list of detections, each with an "image_id" and x, y and confidence for
// every joint, in pixels.

#include "importers/containers/json_file.h"
#include "importers/skeleton/choose_layout.h"
#include "importers/skeleton/detections.h"
#include "importers/skeleton/formats.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

/// Halpe's whole body has the face and hands after the same 26 joints.
const Layout& layoutFor(qsizetype joints) {
    if (joints == 17) return layouts().get(u"coco-17"_s);
    if (joints == 26) return layouts().get(u"halpe-26"_s);
    if (joints != 133 && joints != 136) return numberedLayout(joints);
    const Layout& body = layoutFor(joints == 133 ? 17 : 26);
    return ownLayout(body.joints + numberedLayout(joints).joints.mid(body.jointCount()), body.parents, body.links);
}

Capture readAlphaPose(const QString& path) {
    const JsonFile file(path);
    const std::optional<JsonArray> entries = arrayOf(file.root());
    if (!entries) fail(u"It is not a list of detections."_s);
    std::vector<Detection> detections;
    for (const JsonValue entry : *entries) {
        const QString image = textOf(entry["image_id"]);
        const std::optional<double> frame = frameNumberIn(image);
        const auto values = numbersOf(entry["keypoints"]);
        if (!frame)
            fail(u"Detection %1 is of the image %2, whose name has no frame number."_s.arg(
                QString::number(detections.size()), inQuotes(image)));
        if (!values || values->empty() || values->size() % 3 != 0)
            fail(u"Detection %1 has no list of x, y and confidence named \"keypoints\"."_s.arg(detections.size()));
        Detection& detection = detections.emplace_back(Detection::fromKeypoints(*values));
        detection.frame = *frame;
        detection.id = textOf(entry["idx"]) + textOf(entry["track_id"]); // a list where nobody was tracked
    }
    if (detections.empty()) fail(u"There is no body in any frame."_s);
    const Layout& layout = layoutFor(std::ssize(detections.front().points));
    Capture capture = followPeople(std::move(detections), layout, 2);
    capture.jointsAreNamed = layout.landmarks.has_value();
    capture.leastConfidence = 0.05F;
    capture.up = u"-y"_s;
    return capture;
}

Match scoreAlphaPose(const FileProbe& probe) {
    static const QRegularExpression start(uR"(\A\s*\[\s*\{[^{}]*"keypoints"\s*:\s*\[\s*[-\d])"_s);
    return matchByContent(probe.suffix == u"json", start.match(probe.head).hasMatch());
}

} // namespace

Importer alphaPoseImporter() {
    return {.name = u"alphapose"_s,
            .title = u"AlphaPose (.json)"_s,
            .kind = skeletonKindName,
            .score = scoreAlphaPose,
            .list = wholeFile(readAlphaPose)};
}

} // namespace kinelens
