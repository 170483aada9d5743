// Biovision's BVH: a hierarchy of joints with their offsets and channels, then a line of the channels' values for each
// frame.

#include "core/files.h"
#include "importers/skeleton/capture.h"
#include "importers/skeleton/formats.h"
#include "importers/text_lines.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

struct Rig {
    struct Joint {
        QVector3D offset;
        QStringList channels;
    };

    QStringList names;
    std::vector<int> parents;
    std::vector<Joint> joints;
    qsizetype channelCount = 0;
};

Rig readHierarchy(const QString& text) {
    static const QRegularExpression statement(
        uR"(\b(?:ROOT|JOINT)[ \t]+(?<name>[^{\r\n]+)|(?<end>\bEnd\s+Site)|\bOFFSET\s+(?<offset>\S+\s+\S+\s+\S+))"
        uR"(|\bCHANNELS\s+\d+(?<channels>(?:\s+[XYZ](?:position|rotation)){0,6})|\})"_s,
        QRegularExpression::CaseInsensitiveOption);
    Rig rig;
    std::vector<int> open; // an End Site only ends a bone, and is -1
    for (const QRegularExpressionMatch& match : statement.globalMatch(text)) {
        const QStringList words =
            match.captured(match.lastCapturedIndex()).simplified().split(u' ', Qt::SkipEmptyParts);
        if (match.hasCaptured(u"name")) {
            if (rig.names.size() == mostJoints) fail(u"It has more than %1 joints, the limit."_s.arg(mostJoints));
            rig.parents.push_back(open.empty() ? -1 : open.back());
            open.push_back(static_cast<int>(rig.names.size()));
            rig.names << words.join(u' ') +
                             (rig.names.contains(words.join(u' ')) ? u" %1"_s.arg(rig.names.size()) : QString());
            rig.joints.emplace_back();
        } else if (open.empty()) {
            fail(u"Its hierarchy has %1 outside any joint."_s.arg(inQuotes(match.captured().simplified())));
        } else if (match.hasCaptured(u"end")) {
            open.push_back(-1);
        } else if (match.captured() == u"}") {
            open.pop_back();
        } else if (open.back() >= 0 && match.hasCaptured(u"channels")) {
            rig.joints[open.back()].channels = words;
            rig.channelCount += words.size();
        } else if (open.back() >= 0) {
            for (int axis = 0; axis < 3; ++axis) {
                bool valid = false;
                rig.joints[open.back()].offset[axis] = words[axis].toFloat(&valid);
                if (!valid) fail(u"The offset of %1 is not three numbers."_s.arg(inQuotes(rig.names[open.back()])));
            }
        }
    }
    if (!open.empty() || rig.channelCount == 0) fail(u"Its hierarchy is cut off, or its braces do not match."_s);
    return rig;
}

/// Rotations apply in the order of their channels, and a position takes the place of the offset.
void pose(const Rig& rig, std::span<const float> values, std::span<QVector3D> points) {
    std::vector<QQuaternion> turns(points.size());
    auto value = values.begin();
    for (std::size_t joint = 0; joint < points.size(); ++joint) {
        QVector3D offset = rig.joints[joint].offset;
        QQuaternion turn;
        for (const QString& channel : rig.joints[joint].channels) {
            const int axis = channel[0].toUpper().unicode() - u'X';
            QVector3D direction;
            direction[axis] = 1;
            if (channel[1].toLower() == u'p')
                offset[axis] = *value++;
            else
                turn *= QQuaternion::fromAxisAndAngle(direction, *value++);
        }
        const int parent = rig.parents[joint];
        points[joint] = parent < 0 ? offset : points[parent] + turns[parent] * offset;
        turns[joint] = parent < 0 ? turn : turns[parent] * turn;
    }
}

/// Some rigs hang the hips from a marker of the origin, which is no part of the body.
std::vector<int> bonesOf(const Rig& rig, const Skeletons& skeletons) {
    std::vector<int> parents = rig.parents;
    bool staysAtOrigin = skeletons.frames() > 0;
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
        staysAtOrigin = staysAtOrigin && skeletons.pose(frame, 0)[0].isNull();
    if (staysAtOrigin && std::ranges::count(parents, 0) == 1 && rig.joints.at(1).channels.size() > 3) parents[1] = -1;
    return parents;
}

Capture readBvh(const QString& path) {
    const QByteArray text = readText(path);
    TextLines lines(text);
    QLatin1StringView word;
    while (word != "MOTION"_L1) {
        lines.next("MOTION");
        word = lines.word();
    }
    const Rig rig = readHierarchy(QString::fromUtf8(text.constData(), word.data() - text.constData()));
    const auto skipLabel = [&](const char* label) {
        lines.next(label);
        while (!lines.word().endsWith(u':'))
            if (lines.atLineEnd()) lines.reject(u"expected %1"_s.arg(inQuotes(label)));
    };
    skipLabel("Frames:");
    const qsizetype frames = lines.number<std::uint32_t>("the frame count");
    skipLabel("Frame Time:");
    Capture capture{.framesPerSecond = 1 / lines.number<double>("the frame time"), .floorIsLevel = true};
    if (frames > text.size() / rig.channelCount)
        fail(u"The file is cut off: it is too short for %1."_s.arg(counted(frames, u"frame"_s)));
    capture.allocate(ownLayout(rig.names), frames, 1);
    std::vector<float> values(rig.channelCount);
    for (qsizetype frame = 0; frame < frames; ++frame) {
        lines.next("a frame");
        lines.numbers(values);
        pose(rig, values, capture.skeletons.pose(frame, 0));
    }
    if (lines.advance()) lines.reject(u"there is more after the %1 announced"_s.arg(counted(frames, u"frame"_s)));
    capture.skeletons.layout = &ownLayout(rig.names, bonesOf(rig, capture.skeletons));
    return capture;
}

Match scoreBvh(const FileProbe& probe) {
    return matchBy(probe.suffix == u"bvh", QStringView(probe.head).trimmed().startsWith(u"HIERARCHY"));
}

} // namespace

Importer bvhImporter() {
    return {.name = u"bvh"_s,
            .title = u"BVH (.bvh)"_s,
            .kind = skeletonKindName,
            .score = scoreBvh,
            .list = wholeFile(readBvh),
            .judges = true};
}

} // namespace kinelens
