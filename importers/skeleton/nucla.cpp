// Northwestern-UCLA in the JSON form that Shift-GCN and CTR-GCN use: "skeletons" is frames x 20 joints x 3.

#include "importers/skeleton/nucla.h"

#include "core/files.h"
#include "core/skeleton/skeleton_stream.h"
#include "importers/skeleton/body_tracks.h"

#include <QRegularExpression>

#include <simdjson.h>

namespace kinelens {
namespace {

// The files hold no times. People in them walk 7 cm a frame, which is a natural pace at this rate.
constexpr double framesPerSecond = 15;

std::optional<QVector3D> pointOf(simdjson::dom::element joint) {
    simdjson::dom::array values;
    if (joint.get(values) != simdjson::SUCCESS || values.size() != 3) return {};
    QVector3D point;
    int axis = 0;
    for (const simdjson::dom::element value : values) {
        double number = missingValue;
        if (!value.is_null() && value.get(number) != simdjson::SUCCESS) return {};
        point[axis++] = static_cast<float>(number);
    }
    return seenOrMissing(point);
}

Recording readNucla(const QString& path) {
    // Python writes NaN, which JSON does not have.
    const QByteArray text = readText(path).replace("NaN", "null");
    simdjson::dom::parser parser;
    simdjson::dom::element document;
    if (const auto error = parser.parse(text.constData(), text.size()).get(document); error != simdjson::SUCCESS)
        fail(u"It is cut off, or is not valid JSON (%1)."_s.arg(
            QString(simdjson::error_message(error)).section(u':', 0, 0)));
    simdjson::dom::array frames;
    if (document["skeletons"].get(frames) != simdjson::SUCCESS) fail(u"It has no list named \"skeletons\"."_s);

    Skeletons skeletons{.layout = &layouts().get(u"kinect-v1"_s), .people = 1};
    for (const simdjson::dom::element frame : frames) {
        const qsizetype index = skeletons.frames();
        simdjson::dom::array joints;
        if (frame.get(joints) != simdjson::SUCCESS || std::cmp_not_equal(joints.size(), skeletons.joints()))
            fail(u"Frame %1 is not a list of %2 joints."_s.arg(index).arg(skeletons.joints()));
        for (const simdjson::dom::element joint : joints) {
            const auto point = pointOf(joint);
            if (!point) fail(u"Frame %1 has a joint that is not a list of 3 numbers."_s.arg(index));
            skeletons.points.push_back(*point);
        }
    }
    return skeletonRecording(skeletons, regularTimes(skeletons.frames(), framesPerSecond));
}

Match scoreNucla(const FileProbe& probe) {
    static const QRegularExpression start(uR"((?s)\A\s*\{.*"skeletons"\s*:\s*\[)"_s);
    // Any program's files end in .json, so the name alone says nothing.
    if (!start.match(probe.head).hasMatch()) return Match::None;
    return matchBy(probe.suffix == u"json", true);
}

} // namespace

Importer nuclaImporter() {
    return {.name = u"nucla"_s,
            .title = u"N-UCLA (.json)"_s,
            .kind = skeletonKindName,
            .score = scoreNucla,
            .read = readNucla};
}

} // namespace kinelens
