// UTKinect: each line is a frame's number, then x y z in metres for each of 20 joints.

#include "core/files.h"
#include "importers/skeleton/capture.h"
#include "importers/skeleton/formats.h"
#include "importers/text_lines.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

// The numbers are even and the camera gave 30 frames a second, so they seem to count at twice that.
constexpr double numbersPerSecond = 60;

Capture readUtkinect(const QString& path) {
    const QByteArray text = readText(path);
    Capture capture = Capture::ofDepthCamera({.layout = &layouts().get(u"kinect-v1"_s), .people = 1}, numbersPerSecond);
    std::vector<double>& numbers = capture.frameNumbers;
    std::vector<float> values(3 * capture.skeletons.joints());
    qsizetype repeats = 0;
    TextLines lines(text);
    while (lines.advance()) {
        const double number = lines.number<std::uint32_t>("a frame number");
        if (!numbers.empty() && number < std::floor(numbers.back())) lines.reject(u"the frame numbers go back"_s);
        // A number that comes again is a later sight of the same body, so it goes halfway to the next number.
        const bool repeated = !numbers.empty() && number == std::floor(numbers.back());
        numbers.push_back(repeated ? (numbers.back() + number + 1) / 2 : number);
        repeats += repeated ? 1 : 0;
        lines.numbers(values);
        for (std::size_t at = 0; at < values.size(); at += 3)
            capture.skeletons.points.push_back(seenOrMissing({values[at], values[at + 1], values[at + 2]}));
    }
    if (repeats > 0)
        capture.notes << u"Kept %1 whose number repeats the one before."_s.arg(counted(repeats, u"frame"_s));
    return capture;
}

Match scoreUtkinect(const FileProbe& probe) {
    static const QRegularExpression name(uR"(\Ajoints_s\d+_e\d+\.txt\z)"_s),
        start(uR"(\A\s*\d+(?:[ \t]+-?\d+\.\d+){60}[ \t]*(?:[\r\n]|\z))"_s);
    return matchBy(name.match(probe.name).hasMatch(), start.match(probe.head).hasMatch());
}

} // namespace

Importer utkinectImporter() {
    return {.name = u"utkinect"_s,
            .title = u"UTKinect (.txt)"_s,
            .kind = skeletonKindName,
            .score = scoreUtkinect,
            .list = wholeFile(readUtkinect)};
}

} // namespace kinelens
