// Northwestern-UCLA in the JSON form that Shift-GCN and CTR-GCN use: "skeletons" is frames x 20 joints x 3.

#include "importers/containers/json_file.h"
#include "importers/skeleton/capture.h"
#include "importers/skeleton/formats.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

// The files hold no times. People in them walk 7 cm a frame, which is a natural pace at this rate.
constexpr double framesPerSecond = 15;

Capture readNucla(const QString& path) {
    const JsonFile file(path);
    Skeletons skeletons{.layout = &layouts().get(u"kinect-v1"_s), .people = 1};
    for (JsonValue frame : listNamed(file.root(), "skeletons")) {
        const qsizetype index = skeletons.frames();
        const std::optional<JsonArray> joints = arrayOf(frame);
        if (!joints || std::cmp_not_equal(joints->size(), skeletons.joints()))
            fail(u"Frame %1 is not a list of %2 joints."_s.arg(index).arg(skeletons.joints()));
        for (JsonValue joint : *joints) {
            const std::vector<float> point = numbersOf(joint).value_or(std::vector<float>());
            if (point.size() != 3) fail(u"Frame %1 has a joint that is not a list of 3 numbers."_s.arg(index));
            skeletons.points.push_back(seenOrMissing({point[0], point[1], point[2]}));
        }
    }
    return Capture::ofDepthCamera(std::move(skeletons), framesPerSecond);
}

Match scoreNucla(const FileProbe& probe) {
    static const QRegularExpression start(uR"((?s)\A\s*\{.*"skeletons"\s*:\s*\[)"_s);
    return matchByContent(probe.suffix == u"json", start.match(probe.head).hasMatch());
}

} // namespace

Importer nuclaImporter() {
    return {.name = u"nucla"_s,
            .title = u"N-UCLA (.json)"_s,
            .kind = skeletonKindName,
            .score = scoreNucla,
            .list = wholeFile(readNucla)};
}

} // namespace kinelens
