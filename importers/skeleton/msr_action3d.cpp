// MSR Action3D: 20 lines of "x y z confidence" for each frame, in metres, with no header.

#include "core/files.h"
#include "importers/skeleton/capture.h"
#include "importers/skeleton/formats.h"
#include "importers/text_lines.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

Capture readMsr(const QString& path) {
    const QByteArray text = readText(path);
    Skeletons skeletons{.layout = &layouts().get(u"msr-action3d"_s), .people = 1};
    TextLines lines(text);
    while (lines.advance()) {
        std::array<float, 4> values{}; // the confidence is often 0 for a joint that is well placed
        lines.numbers(values);
        skeletons.points.push_back(seenOrMissing({values[0], values[1], values[2]}));
    }
    if (const qsizetype extra = std::ssize(skeletons.points) % skeletons.joints(); extra != 0)
        fail(u"The file is cut off: its last frame has %1 of %2 joints."_s.arg(extra).arg(skeletons.joints()));
    constexpr float largestBodyMetres = 10;
    if (bodySize(skeletons) > largestBodyMetres)
        fail(u"It holds screen coordinates. Import the files that end in _skeleton3D.txt."_s);
    return Capture::ofDepthCamera(std::move(skeletons), 15);
}

Match scoreMsr(const FileProbe& probe) {
    static const QRegularExpression start(
        uR"(\A\s*(?:(?:-?\d+\.\d+(?:e[-+]?\d+)?[ \t]+){3}[01](?:\.\d+)?[ \t]*[\r\n]\s*){19})"_s);
    return matchBy(probe.name.endsWith(u"_skeleton3D.txt", Qt::CaseInsensitive), start.match(probe.head).hasMatch());
}

} // namespace

Importer msrImporter() {
    return {.name = u"msr-action3d"_s,
            .title = u"MSR Action3D (.txt)"_s,
            .kind = skeletonKindName,
            .score = scoreMsr,
            .list = wholeFile(readMsr)};
}

} // namespace kinelens
