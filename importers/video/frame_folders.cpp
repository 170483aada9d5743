// Folders with a file for each frame: numbered images, denseflow's flow_x and flow_y images, and .flo files.

#include "core/flow/flow_files.h"
#include "core/flow/flow_stream.h"
#include "core/video/frame_files.h"
#include "core/video/video_stream.h"
#include "importers/video/formats.h"

#include <QDir>
#include <QRegularExpression>

namespace kinelens {
namespace {

/// Each captures what comes before the number, and the number.
QRegularExpression numbered(const QString& before, const QString& suffixes) {
    return QRegularExpression(uR"(\A(%1)(\d{1,18})(?:\.\d+)?(\D*)\.(?:%2)\z)"_s.arg(before, suffixes),
                              QRegularExpression::CaseInsensitiveOption);
}

const QString imageSuffixes = u"jpe?g|png|bmp|tiff?|webp|p[gp]m"_s;
const QRegularExpression imageName = numbered(u"(?!flow_[xy]_).*?"_s, imageSuffixes);
const QRegularExpression denseflowName = numbered(uR"(flow_[xy]_(?:[pm]\d+_)?)"_s, imageSuffixes);
const QRegularExpression floName = numbered(u".*?"_s, u"flo"_s);

/// A folder's files that differ only in their number, in its order, under the rest of their name.
QMap<QString, QStringList> sequencesIn(const QString& folder, const QRegularExpression& name) {
    QMap<QString, std::multimap<qint64, QString>> found;
    for (const QString& file : QDir(folder).entryList(QDir::Files, QDir::Name))
        if (const QRegularExpressionMatch match = name.match(file); match.hasMatch())
            found[match.captured(1) + match.captured(3)].emplace(match.captured(2).toLongLong(), file);
    QMap<QString, QStringList> sequences;
    for (const auto& [key, files] : found.asKeyValueRange())
        for (const auto& [number, file] : files)
            sequences[key] << file;
    return sequences;
}

QStringList noteGaps(const QStringList& names, const QRegularExpression& name) {
    const auto numberOf = [&](const QString& file) { return name.match(file).captured(2).toLongLong(); };
    if (numberOf(names.last()) - numberOf(names.first()) + 1 == names.size()) return {};
    return {u"Its files are not numbered in ones. They are taken as %1, evenly spaced."_s.arg(
        counted(names.size(), u"frame"_s))};
}

/// One that is alone in its folder has the folder's name.
template <typename Read>
QList<Member> membersOf(const QString& folder, const QMap<QString, QStringList>& sequences, const Read& read) {
    static const QRegularExpression loose(uR"(\A[-_. (]+|[-_. ()]+\z)"_s);
    QList<Member> members;
    for (const auto& [key, names] : sequences.asKeyValueRange()) {
        const QString name = QString(key).remove(loose);
        members << Member{.name = sequences.size() == 1 ? QString() : (name.isEmpty() ? u"frames"_s : name),
                          .read = [read, files = FrameFiles{folder, names}](
                                      const ReadOptions& options, const ReadContext&) { return read(files, options); }};
    }
    return members;
}

QList<Member> listImages(const QString& path, const ReadOptions& /*options*/) {
    QMap<QString, QStringList> sequences = sequencesIn(path, imageName);
    sequences.removeIf([](const auto& entry) { return entry.value().size() < 2; });
    return membersOf(path, sequences, [](const FrameFiles& files, const ReadOptions& options) {
        const QSize size = readImage(files.path(0), QImage::Format_RGB32).size();
        for (const qsizetype other : {files.names.size() / 2, files.names.size() - 1})
            if (readImage(files.path(other), QImage::Format_RGB32).size() != size)
                fail(u"%1 and %2 differ in size, so they are not frames of one video."_s.arg(files.names.first(),
                                                                                             files.names[other]));
        Recording recording = files.toRecording(videoKindName, size, options.framesPerSecond);
        recording.notes = noteGaps(files.names, imageName);
        return recording;
    });
}

Recording readDenseflowFolder(const FrameFiles& across, const ReadOptions& options) {
    FrameFiles files{.folder = across.folder};
    for (const QString& name : across.names) {
        files.names << name << QString(name).replace(5, 1, u'y');
        if (!QFileInfo::exists(files.path(files.names.size() - 1)))
            fail(u"%1 has no %2 beside it."_s.arg(name, files.names.last()));
    }
    const float bound = options.flowBound > 0 ? static_cast<float>(options.flowBound) : usualFlowBound;
    const FlowField first = readDenseflow(files.path(0), files.path(1), bound);
    Recording recording = files.toRecording(flowKindName, {first.width, first.height}, options.framesPerSecond, 2);
    recording.details[u"bound"] = bound;
    recording.notes = noteGaps(across.names, denseflowName);
    if (options.flowBound == 0) recording.judged[u"bound"_s] = u"%1 pixels, as in TSN and MMAction2"_s.arg(bound);
    return recording;
}

QList<Member> listDenseflow(const QString& path, const ReadOptions& /*options*/) {
    QMap<QString, QStringList> sequences = sequencesIn(path, denseflowName);
    sequences.removeIf([](const auto& entry) { return entry.key().at(5).toLower() != u'x'; });
    return membersOf(path, sequences, readDenseflowFolder);
}

QList<Member> listFlo(const QString& path, const ReadOptions& /*options*/) {
    const auto read = [](const FrameFiles& files, const ReadOptions& options) {
        const FlowField first = readFlo(files.path(0));
        return files.toRecording(flowKindName, {first.width, first.height}, options.framesPerSecond);
    };
    const QFileInfo entry(path);
    if (!entry.isDir()) return membersOf(entry.path(), {{{}, {entry.fileName()}}}, read);
    QMap<QString, QStringList> sequences = sequencesIn(path, floName);
    for (const QString& name : QDir(path).entryList({u"*.flo"_s}, QDir::Files))
        if (!name.contains(floName)) sequences[name.chopped(4)] << name;
    return membersOf(path, sequences, read);
}

Importer folderImporter(const QString& name, const QString& title, const QString& kind,
                        const std::function<Match(const FileProbe&)>& score,
                        QList<Member> (*list)(const QString&, const ReadOptions&)) {
    return {.name = name, .title = title, .kind = kind, .score = score, .list = list, .fileForEachFrame = true};
}

} // namespace

Importer imageFolderImporter() {
    return folderImporter(
        u"images"_s, u"a folder of numbered images"_s, videoKindName,
        [](const FileProbe& probe) { return matchBy(probe.name.contains(imageName), false); }, listImages);
}

Importer denseflowImporter() {
    return folderImporter(
        u"denseflow"_s, u"denseflow (a folder of flow_x and flow_y images)"_s, flowKindName,
        [](const FileProbe& probe) { return matchBy(probe.name.contains(denseflowName), false); }, listDenseflow);
}

Importer floImporter() {
    return folderImporter(
        u"flo"_s, u"optical flow (.flo)"_s, flowKindName,
        [](const FileProbe& probe) { return matchBy(probe.suffix == u"flo", probe.bytes.startsWith(floMagic)); },
        listFlo);
}

} // namespace kinelens
