// C3D: the markers of optical motion capture. The format has no bones, and its analogue channels are left out.

#include "core/files.h"
#include "importers/skeleton/capture.h"
#include "importers/skeleton/choose_layout.h"
#include "importers/skeleton/formats.h"

#include <QFile>
#include <QFileInfo>
#include <QtEndian>

#include <ezc3d/ezc3d_all.h>

namespace kinelens {
namespace {

constexpr qint64 blockBytes = 512;

/// ezc3d reads on past the end of a file, so the header's promises are checked first.
void checkLength(const QString& path) {
    const QByteArray header = readBytes(path, blockBytes);
    if (header.size() < blockBytes || header[1] != 0x50)
        fail(u"It is cut off, or does not start as a C3D file does."_s);
    const qint64 parametersAt = (static_cast<quint8>(header[0]) - 1) * blockBytes;
    const QByteArray start = readBytes(path, parametersAt + 4);
    if (parametersAt < blockBytes || start.size() < parametersAt + 4) fail(u"It is cut off before its parameters."_s);
    constexpr char intel = 84, dec = 85;
    if (start.back() != intel && start.back() != dec) fail(u"It was written for a MIPS processor, or is damaged."_s);
    const auto word = [&](qsizetype index) -> qint64 {
        return qFromLittleEndian<quint16>(header.constData() + 2 * index);
    };
    const bool floats = word(start.back() == intel ? 7 : 6) >= 0x8000; // the scale is negative
    const qint64 frameBytes = (4 * word(1) + word(2)) * (floats ? 4 : 2);
    if ((word(8) - 1) * blockBytes + (word(4) - word(3) + 1) * frameBytes > QFileInfo(path).size())
        fail(u"The file is cut off: it is too short for %1."_s.arg(counted(word(4) - word(3) + 1, u"frame"_s)));
}

QString pointParameter(const ezc3d::c3d& file, const std::string& name) {
    return attempt([&] {
               return QString::fromStdString(file.parameters().group("POINT").parameter(name).valuesAsString().at(0));
           })
        .value_or(QString())
        .trimmed()
        .toLower();
}

QStringList markerNames(const ezc3d::c3d& file) {
    const std::vector<std::string> labels = file.pointNames();
    QStringList names;
    for (std::size_t index = 0; index < file.header().nb3dPoints(); ++index) {
        const QString name = index < labels.size() ? QString::fromStdString(labels[index]).trimmed() : QString();
        names << (name.isEmpty() || names.contains(name) ? (name + u" %1"_s.arg(index)).trimmed() : name);
    }
    return names;
}

Capture readC3d(const QString& path) {
    checkLength(path);
    const auto opened = attempt([&] { return std::make_shared<ezc3d::c3d>(QFile::encodeName(path).toStdString()); });
    if (!opened) fail(u"It cannot be read as C3D: "_s + opened.error().message);
    const ezc3d::c3d& file = **opened;
    const QStringList names = markerNames(file);
    if (names.isEmpty()) fail(u"It holds no markers."_s);

    const QHash<QString, double> units{{u"mm"_s, 0.001}, {u"cm"_s, 0.01}, {u"m"_s, 1}};
    const QString up = pointParameter(file, "Y_SCREEN").remove(u'+');
    Capture capture{.framesPerSecond = file.header().frameRate(),
                    .up = upAxes().contains(up) ? up : u"z"_s, // as in most laboratories
                    .metresPerUnit = units.value(pointParameter(file, "UNITS")),
                    .floorIsLevel = true};
    capture.allocate(layoutWithJoints(names), static_cast<qsizetype>(file.data().nbFrames()), 1);
    for (qsizetype frame = 0; frame < capture.skeletons.frames(); ++frame) {
        const auto& points = file.data().frame(frame).points();
        for (qsizetype marker = 0; marker < names.size(); ++marker)
            if (const auto& point = points.point(marker); point.residual() >= 0)
                capture.skeletons.pose(frame, 0)[marker] = seenOrMissing(
                    {static_cast<float>(point.x()), static_cast<float>(point.y()), static_cast<float>(point.z())});
    }
    return capture;
}

Match scoreC3d(const FileProbe& probe) {
    return matchBy(probe.suffix == u"c3d", probe.bytes.startsWith("\x02\x50"));
}

} // namespace

Importer c3dImporter() {
    return {.name = u"c3d"_s,
            .title = u"C3D (.c3d)"_s,
            .kind = skeletonKindName,
            .score = scoreC3d,
            .list = wholeFile(readC3d)};
}

} // namespace kinelens
