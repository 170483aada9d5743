// The annotation pickles of pyskl and MMAction2: "split" and "annotations", a bare list of annotations, or one alone.
// Each has "keypoint", which is people x frames x joints x coordinates.

#include "core/files.h"
#include "importers/containers/pickle.h"
#include "importers/skeleton/choose_layout.h"
#include "importers/skeleton/formats.h"
#include "importers/skeleton/skeleton_arrays.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

QString textAt(const PickleValue& dict, QByteArrayView key) {
    const PickleValue* value = dict.find(key);
    return value != nullptr ? value->text() : QString();
}

Capture readAnnotation(const PickleValue& annotation) {
    const PickleValue* keypoints = annotation.find("keypoint");
    if (keypoints == nullptr) fail(u"It has no \"keypoint\"."_s);
    const PickleValue* scores = annotation.find("keypoint_score");
    Capture capture = captureOfArray(keypoints->toArray(), scores != nullptr && scores->type != PickleValue::Type::None
                                                               ? std::optional(scores->toArray())
                                                               : std::nullopt);
    if (capture.skeletons.coordinates == 2) capture.up = u"-y"_s;
    const Layout& usual = layouts().get(capture.skeletons.coordinates == 2 ? u"coco-17"_s : u"kinect-v2"_s);
    if (usual.jointCount() == capture.skeletons.joints()) capture.usualLayout = &usual;
    if (const PickleValue* shape = annotation.find("img_shape"); shape != nullptr && shape->items.size() >= 2) {
        const auto extent = [&](std::size_t axis) {
            return static_cast<int>(std::fmin(std::fmax(shape->items[axis]->toNumber().value_or(0), 0), 1e6));
        };
        capture.imageSize = {extent(1), extent(0)};
    }
    // What our own export adds.
    if (const PickleValue* joints = annotation.find("joint_names");
        joints != nullptr && std::ssize(joints->items) == capture.skeletons.joints()) {
        QStringList names;
        for (const PickleValue* name : joints->items)
            names << name->text();
        capture.skeletons.layout = &layoutWithJoints(names);
        capture.jointsAreNamed = true;
    }
    if (const QString up = textAt(annotation, "up"); upAxes().contains(up)) capture.up = up;
    return capture;
}

/// By clip name. Lists are named like "xsub_train" and "xsub_val", or "train1" and "test1".
QHash<QString, QMap<QString, Part>> readSplits(const PickleValue* lists) {
    static const QRegularExpression side(uR"(_?(train|val|test)_?)"_s);
    QHash<QString, QMap<QString, Part>> splits;
    for (std::size_t at = 0; lists != nullptr && at + 1 < lists->items.size(); at += 2) {
        const QString key = lists->items[at]->text();
        const QRegularExpressionMatch match = side.match(key);
        if (!match.hasMatch()) continue;
        QString name = QString(key).remove(match.capturedStart(), match.capturedLength());
        if (name.isEmpty() || name.front().isDigit()) name.prepend(u"split"_s);
        // Where there is no test list, pyskl tests on the one that it calls val.
        const bool hasTest =
            lists->find(QString(key).replace(match.capturedStart(1), match.capturedLength(1), u"test"_s).toUtf8()) !=
            nullptr;
        Part part = match.captured(1) == u"train" ? Part::Train : Part::Test;
        if (match.captured(1) == u"val" && hasTest) part = Part::Validation;
        for (const PickleValue* clip : lists->items[at + 1]->items) {
            Part& kept = *splits[clip->text()].insert(name, splits[clip->text()].value(name, part));
            kept = std::min(kept, part); // a clip that is listed for training is no test clip
        }
    }
    return splits;
}

QList<Member> listPyskl(const QString& path, const ReadOptions& /*options*/) {
    const auto pickle = std::make_shared<const Pickle>(readWhole(path));
    const PickleValue& root = pickle->root();
    const PickleValue* list = root.isList() ? &root : root.find("annotations");
    const std::vector<const PickleValue*> annotations =
        list != nullptr ? std::vector<const PickleValue*>(std::from_range, list->items) : std::vector{&root};
    if (std::ranges::none_of(annotations, [](const PickleValue* entry) { return entry->find("keypoint") != nullptr; }))
        fail(
            u"It has no keypoints: nothing in it has the array \"keypoint\", in which pyskl and MMAction2 keep skeletons."_s);

    const auto splits = readSplits(root.find("split"));
    QList<Member> members;
    for (const PickleValue* annotation : annotations) {
        QString name = textAt(*annotation, "frame_dir");
        if (name.isEmpty()) name = textAt(*annotation, "filename");
        Member& member =
            members.emplaceBack(memberOf(name.isEmpty() && list != nullptr ? QString::number(members.size()) : name,
                                         [pickle, annotation] { return readAnnotation(*annotation); }));
        member.className = textAt(*annotation, "label_name");
        member.splits = splits.value(name);
        const PickleValue* label = annotation->find("label");
        if (const double number = label != nullptr ? label->toNumber().value_or(-1) : -1; number >= 0 && number < 1e9)
            member.classNumber = qRound64(number);
    }
    return members;
}

Match scorePyskl(const FileProbe& probe) {
    const bool named = probe.suffix == u"pkl" || probe.suffix == u"pickle";
    return matchBy(named, probe.bytes.startsWith('\x80') &&
                              (probe.bytes.contains("frame_dir") || probe.bytes.contains("keypoint")));
}

} // namespace

Importer pysklImporter() {
    return {.name = u"pyskl"_s,
            .title = u"pyskl and MMAction2 (.pkl)"_s,
            .kind = skeletonKindName,
            .score = scorePyskl,
            .list = listPyskl,
            .judges = true};
}

} // namespace kinelens
