// OpenPose writes a file for each frame, whose "people" each have x, y and confidence for every joint, in pixels.

#include "importers/containers/json_file.h"
#include "importers/skeleton/choose_layout.h"
#include "importers/skeleton/detections.h"
#include "importers/skeleton/formats.h"

#include <QDir>
#include <QRegularExpression>

namespace kinelens {
namespace {

struct FrameFile {
    double number;
    QString path;
};

const Layout& layoutFor(qsizetype joints) {
    if (joints == 25 || joints == 18) return layouts().get(u"openpose-%1"_s.arg(joints));
    return numberedLayout(joints);
}

void readFrame(const FrameFile& frame, std::vector<Detection>& detections) {
    const JsonFile file(frame.path);
    for (const JsonValue person : listNamed(file.root(), "people")) {
        auto values = numbersOf(person["pose_keypoints_2d"]);
        if (!values) values = numbersOf(person["pose_keypoints"]); // before version 1.2
        if (!values || values->size() % 3 != 0)
            fail(u"A person has no list of x, y and confidence named \"pose_keypoints_2d\"."_s);
        if (values->empty()) continue;
        Detection& detection = detections.emplace_back(Detection::fromKeypoints(*values));
        detection.frame = frame.number;
        if (const double id = numberOf(person["person_id"].at(0)).value_or(-1); id >= 0)
            detection.id = QString::number(id);
    }
}

Capture readSequence(const QList<FrameFile>& files) {
    std::vector<Detection> detections;
    std::vector<double> frames;
    for (const FrameFile& file : files) {
        frames.push_back(file.number);
        if (const auto read = attempt([&] { readFrame(file, detections); }); !read)
            fail(QFileInfo(file.path).fileName() + u": "_s + read.error().message);
    }
    if (detections.empty()) fail(u"There is no body in any frame."_s);
    const Layout& layout = layoutFor(std::ssize(detections.front().points));
    Capture capture = followPeople(std::move(detections), layout, 2, frames);
    capture.jointsAreNamed = layout.builtIn;
    capture.up = u"-y"_s;
    return capture;
}

/// The files of one video differ only in their number.
QList<Member> listOpenPose(const QString& path, const ReadOptions& /*options*/) {
    static const QRegularExpression numbered(uR"(\A(.*?)[-_. ]?(\d{1,15})(?:_keypoints)?\.json\z)"_s,
                                             QRegularExpression::CaseInsensitiveOption);
    if (!QFileInfo(path).isDir()) return {memberOf({}, [path] { return readSequence({{0, path}}); })};
    QMap<QString, QList<FrameFile>> videos;
    for (const QFileInfo& file : QDir(path).entryInfoList({u"*.json"_s}, QDir::Files, QDir::Name)) {
        // A damaged frame is known by its name, and fails its clip instead of leaving a gap.
        if (!file.fileName().endsWith(u"_keypoints.json") &&
            recognise(file.filePath()) != importers().find(u"openpose"_s))
            continue;
        const QRegularExpressionMatch match = numbered.match(file.fileName());
        videos[match.hasMatch() ? match.captured(1) : file.completeBaseName()]
            << FrameFile{.number = match.captured(2).toDouble(), .path = file.filePath()};
    }
    QList<Member> members;
    for (const auto& [name, files] : videos.asKeyValueRange())
        members << memberOf(videos.size() == 1 ? QString() : name, [files] { return readSequence(files); });
    return members;
}

Match scoreOpenPose(const FileProbe& probe) {
    static const QRegularExpression start(uR"((?s)\A\s*\{[^\[]*"people"\s*:\s*\[\s*(?:\]|\{.*"pose_keypoints))"_s);
    return matchByContent(probe.suffix == u"json", start.match(probe.head).hasMatch());
}

} // namespace

Importer openPoseImporter() {
    return {.name = u"openpose"_s,
            .title = u"OpenPose (a folder of .json)"_s,
            .kind = skeletonKindName,
            .score = scoreOpenPose,
            .list = listOpenPose,
            .fileForEachFrame = true};
}

} // namespace kinelens
