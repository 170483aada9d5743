#include "actions/annotations/track_edits.h"

#include "core/skeleton/track_report.h"
#include "core/store/clip_store.h"

namespace kinelens {
namespace {

using enum Correction::Kind;

bool meet(RowRange one, RowRange other) {
    return std::max(one.begin, other.begin) < std::min(one.end, other.end);
}

bool isSeen(const TrackReport& report, qsizetype person, RowRange frames) {
    return std::ranges::any_of(report.seen.at(person), std::bind_front(meet, frames));
}

void check(const Correction& asked, const TrackReport& report) {
    const bool needsTwo = asked.kind == Swap || asked.kind == Join;
    for (const qsizetype person : {asked.person, needsTwo ? asked.other : asked.person})
        if (person < 0 || person >= std::ssize(report.seen))
            refuse(u"There is no person %1: the skeleton has %2."_s.arg(person + 1)
                       .arg(counted(std::ssize(report.seen), u"track"_s)));
    if (needsTwo && asked.person == asked.other) refuse(u"That needs two different people."_s);
    const qsizetype moved = asked.kind == Join ? asked.other : asked.person;
    if (asked.kind != Fill && !isSeen(report, moved, asked.frames) &&
        !(asked.kind == Swap && isSeen(report, asked.other, asked.frames)))
        refuse(u"Person %1 is in none of those frames."_s.arg(moved + 1));
    if (asked.kind != Join) return;
    for (const RowRange span : report.seen.at(asked.other))
        if (const RowRange asks{std::max(span.begin, asked.frames.begin), std::min(span.end, asked.frames.end)};
            isSeen(report, asked.person, asks))
            refuse(u"Both are seen at once, between the frames %1 and %2. Delete one of them there first."_s
                       .arg(asks.begin)
                       .arg(asks.end - 1));
}

std::vector<QVector3D> poseIn(const SkeletonStream& stream, qint64 frame, qsizetype person) {
    const Skeletons skeletons = stream.asRecorded({frame, frame + 1}).trusted();
    return {std::from_range, skeletons.pose(0, person)};
}

Correction move(const SkeletonStream& stream, Correction asked) {
    const std::vector<QVector3D> pose = poseIn(stream, asked.frames.begin, asked.person);
    if (asked.joint < 0 || asked.joint >= std::ssize(pose) || asked.points.size() != 1)
        refuse(u"Name one joint, and where it goes."_s);
    QVector3D& point = asked.points.front();
    if (std::isnan(point.z()))
        point.setZ(isPresent(pose[asked.joint]) ? pose[asked.joint].z() : boundsOf(pose).centre().z());
    if (!isPresent(point)) refuse(u"A joint's place must be finite."_s);
    return asked;
}

std::vector<Correction> fillings(const SkeletonStream& stream, const TrackReport& report, const Correction& asked) {
    std::vector<Correction> all;
    for (const RowRange gap : report.gapsOf(asked.person)) {
        if (!meet(gap, asked.frames)) continue;
        all.push_back({.kind = Fill,
                       .person = asked.person,
                       .frames = gap,
                       .points = poseIn(stream, gap.begin - 1, asked.person)});
        all.back().points.append_range(poseIn(stream, gap.end, asked.person));
    }
    if (all.empty())
        refuse(u"Person %1 has no gap there. A gap has frames with them on both sides."_s.arg(asked.person + 1));
    return all;
}

} // namespace

const StreamInfo& skeletonOf(const Clip& clip, const QString& role) {
    const StreamInfo* stream = role.isEmpty() ? clip.stream(skeletonKindName) : clip.streamIn(role);
    if (stream == nullptr || stream->kind != skeletonKindName)
        refuse(u"The clip %1 has no skeleton%2."_s.arg(inQuotes(clip.id),
                                                       role.isEmpty() ? QString() : u' ' + inQuotes(role)));
    return *stream;
}

Changes trackChanges(const Project& project, const QString& clipId, const QString& role, Correction asked) {
    const Clip clip{.id = clipId, .streams = loadStreams(project, clipId)};
    const StreamInfo& info = skeletonOf(clip, role);
    const auto stream = project.openStream(info)->shareAs<SkeletonStream>();
    if (asked.kind == Main) asked.frames = {};
    if (asked.kind == Move) asked.frames.end = asked.frames.begin + 1;
    if (asked.frames != RowRange())
        asked.frames.end = std::min<qint64>(asked.frames.end, std::ssize(stream->frameTimes()));
    if (asked.frames.begin < 0 || asked.frames.begin >= asked.frames.end)
        refuse(u"Give frames from 0 to %1, the earlier one first."_s.arg(stream->frameTimes().size() - 1));
    const TrackReport report = TrackReport::of(*stream, {});
    check(asked, report);

    qint64 order = 0;
    for (const QJsonValue earlier : info.corrections)
        order = std::max(order, earlier[u"order"].toInteger());
    Changes changes;
    for (const Correction& correction : asked.kind == Fill
                                            ? fillings(*stream, report, asked)
                                            : std::vector{asked.kind == Move ? move(*stream, asked) : asked}) {
        QJsonObject state = correction.toJson();
        state[u"stream"] = info.role;
        state[u"fingerprint"] = info.source.fingerprint;
        state[u"order"] = ++order;
        changes << Change{Topic::Tracks, clipId, newUuid(), state};
    }
    return changes;
}

} // namespace kinelens
