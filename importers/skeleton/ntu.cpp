// NTU RGB+D's .skeleton text: the frame count; for each frame a body count; for each body a line that starts with its
// id, the joint count, and a line of 12 fields for each joint that starts with x y z in metres and
// its pixels in the depth and the colour picture.

#include "importers/skeleton/ntu.h"

#include "core/files.h"
#include "importers/skeleton/body_tracks.h"
#include "importers/skeleton/capture.h"
#include "importers/skeleton/formats.h"
#include "importers/text_lines.h"

#include <QRegularExpression>

#include <charconv>

namespace kinelens {
namespace {

constexpr double framesPerSecond = 30;
constexpr qsizetype mostBodyIds = 1000;
constexpr QSize colourPicture(1920, 1080);

using Sightings = std::vector<std::pair<QVector3D, QPointF>>;

const Layout& kinectV2() {
    return layouts().get(u"kinect-v2"_s);
}

BodyTrack& trackFor(std::vector<BodyTrack>& tracks, QLatin1StringView id, qsizetype frame) {
    // An id that comes twice in one frame stands for two bodies.
    for (BodyTrack& track : tracks)
        if (track.id == id && track.frames.back() != frame) return track;
    if (std::ssize(tracks) == mostBodyIds) fail(u"It has more than %1 body ids, the limit."_s.arg(mostBodyIds));
    return tracks.emplace_back(BodyTrack{.id = id});
}

void readBody(TextLines& lines, qsizetype frame, std::vector<BodyTrack>& tracks, std::vector<QVector3D>& pose,
              Sightings& sightings) {
    lines.next("a body's id");
    const QLatin1StringView id = lines.word(); // 17 digits, too many for a double
    if (const qint64 joints = lines.countLine("the joint count"); joints != std::ssize(pose))
        lines.reject(u"a body has %1 joints, not %2"_s.arg(joints).arg(pose.size()));
    const bool sighted = frame % 16 == 0 || tracks.empty();
    for (QVector3D& point : pose) {
        lines.next("a joint");
        const float x = lines.number(), y = lines.number(), z = lines.number();
        point = seenOrMissing({x, y, z});
        // A few frames are enough to find the camera, and these fields would take as long again to read.
        if (!sighted) continue;
        lines.word();
        lines.word();
        const float across = lines.numberOrNan(), down = lines.numberOrNan();
        if (z > 0.1F && isPresent(point) && across > 0 && down > 0 && std::isfinite(across + down))
            sightings.emplace_back(point, QPointF(across, down));
    }
    if (std::ranges::none_of(pose, isPresent)) return;
    BodyTrack& track = trackFor(tracks, id, frame);
    track.frames.push_back(frame);
    track.points.append_range(pose);
}

Capture readNtu(const QString& path) {
    const QByteArray text = readText(path);
    const Layout& layout = kinectV2();
    TextLines lines(text);
    std::vector<BodyTrack> tracks;
    std::vector<QVector3D> pose(layout.jointCount());
    Sightings sightings;
    const qint64 frames = lines.countLine("the frame count");
    for (qint64 frame = 0; frame < frames; ++frame)
        for (qint64 bodies = lines.countLine("a frame's body count"); bodies > 0; --bodies)
            readBody(lines, frame, tracks, pose, sightings);
    if (lines.advance()) lines.reject(u"there is more after the %1 announced"_s.arg(counted(frames, u"frame"_s)));

    QStringList notes;
    Capture capture =
        Capture::ofDepthCamera(peopleFromTracks(std::move(tracks), layout, frames, notes), framesPerSecond);
    capture.notes = notes;
    capture.projection = Projection::fit(sightings);
    if (capture.projection) capture.imageSize = colourPicture;
    return capture;
}

Match scoreNtu(const FileProbe& probe) {
    static const QRegularExpression start(uR"(\A\s*\d+\s+(?:0\s+)*\d\s+\d+(?:[ \t]+\S+){9}\s+25\s)"_s);
    return matchBy(probe.suffix == u"skeleton", start.match(probe.head).hasMatch());
}

} // namespace

Importer ntuImporter() {
    return {.name = u"ntu"_s,
            .title = u"NTU RGB+D (.skeleton)"_s,
            .kind = skeletonKindName,
            .score = scoreNtu,
            .list = wholeFile(readNtu)};
}

QByteArray toNtuText(const Skeletons& skeletons, const std::function<QPointF(QVector3D)>& inPicture) {
    QByteArray text = QByteArray::number(skeletons.frames()) + '\n';
    std::array<char, 64> digits{};
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame) {
        text += QByteArray::number(skeletons.people) + '\n';
        for (qsizetype person = 0; person < skeletons.people; ++person) {
            text +=
                QByteArray::number(person + 1) + " 0 0 0 0 0 0 0 0 2\n" + QByteArray::number(skeletons.joints()) + '\n';
            for (const QVector3D point : skeletons.pose(frame, person)) {
                for (int axis = 0; axis < 3; ++axis) {
                    const auto written = std::to_chars(digits.data(), digits.data() + digits.size(), point[axis]);
                    text.append(digits.data(), written.ptr - digits.data()).append(' ');
                }
                const QPointF share = inPicture ? inPicture(point) : QPointF();
                text += "0 0 " + QByteArray::number(qRound(share.x() * colourPicture.width())) + ' ' +
                        QByteArray::number(qRound(share.y() * colourPicture.height())) + " 0 0 0 0 2\n";
            }
        }
    }
    return text;
}

} // namespace kinelens
