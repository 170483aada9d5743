#include "models/skeleton/skeleton_sample.h"

namespace kinelens {
namespace {

/// The file's order, except that those who are seldom seen come last.
std::vector<qsizetype> rankPeople(const Skeletons& skeletons) {
    std::vector<qsizetype> seen(skeletons.people);
    std::vector<qsizetype> ranked;
    for (qsizetype person = 0; person < skeletons.people; ++person) {
        for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
            seen[person] += skeletons.shows(frame, person) ? 1 : 0;
        if (seen[person] > 0) ranked.push_back(person);
    }
    std::ranges::stable_partition(ranked, [&](qsizetype person) { return 2 * seen[person] >= std::ranges::max(seen); });
    return ranked;
}

} // namespace

QString skeletonObjection(const QJsonObject& streamDetails, const Layout& layout, int coordinates) {
    if (const int own = streamDetails[u"coordinates"].toInt(); own != coordinates)
        return u"It is in %1D, and the run takes %2D."_s.arg(own).arg(coordinates);
    const Layout& own = layoutOf(streamDetails);
    if (&own == &layout || layout.jointsIn(own)) return {};
    return u"Its layout, %1, lacks joints of the run's, %2."_s.arg(own.name, layout.name);
}

std::shared_ptr<const Sample> SkeletonSample::without(const Mask& mask,
                                                      std::span<const std::int64_t> frameTimes) const {
    auto left = std::make_shared<SkeletonSample>(*this);
    const QStringList& names = skeletons.layout->joints;
    for (const Hidden& hidden : mask.items) {
        const auto covers = [&](qsizetype joint) {
            return hidden.coversJoint(names[joint]) || hidden.coversJoint(streamLayout->joints[sourceJoints[joint]]);
        };
        const std::vector joints(std::from_range,
                                 std::views::iota(qsizetype{0}, names.size()) | std::views::filter(covers));
        if (joints.empty() && !hidden.bodyPart.isEmpty() && !hidden.bodyPart.startsWith(u'='))
            refuse(u"The layout %1 has no %2."_s.arg(skeletons.layout->name, inQuotes(hidden.bodyPart)));
        for (qsizetype pose = 0; pose < skeletons.frames() * skeletons.people; ++pose)
            for (const qsizetype joint : joints)
                if (hidden.coversTime(frameTimes[sourceFrames[pose / skeletons.people]]))
                    left->skeletons.points[pose * names.size() + joint] = missingPoint;
    }
    return left;
}

SkeletonSample::SkeletonSample(const Skeletons& stream, const Layout& layout)
    : sourceJoints(layout.jointsIn(*stream.layout).value_or(std::vector<int>())), streamLayout(stream.layout),
      streamFrames(stream.frames()), streamPeople(stream.people), streamJoints(stream.joints()) {}

SkeletonSample::SkeletonSample(const Skeletons& stream, const Layout& layout, qsizetype mostPeople,
                               const Normalisation& how)
    : SkeletonSample(stream, layout) {
    const Skeletons all{
        .layout = &layout, .people = stream.people, .points = pickJoints(stream.points, streamJoints, sourceJoints)};
    const std::vector<qsizetype> ranked = rankPeople(all);
    if (ranked.empty()) fail(u"There is no body in any frame."_s);
    skeletons = {.layout = &layout,
                 .people = std::min(std::ssize(ranked), std::ptrdiff_t{mostPeople}),
                 .coordinates = stream.coordinates};
    sourcePeople.assign(ranked.begin(), ranked.begin() + skeletons.people);
    for (qsizetype frame = 0; frame < streamFrames; ++frame) {
        const auto shows = [&](qsizetype person) { return all.shows(frame, person); };
        if (std::ranges::none_of(ranked, shows)) continue;
        // A tracker often gives one person a new id, so whoever is left over stands in for an absent one.
        auto spare = ranked.begin() + skeletons.people;
        for (const qsizetype person : sourcePeople) {
            spare = std::find_if(spare, ranked.end(), shows);
            skeletons.points.append_range(all.pose(frame, shows(person) || spare == ranked.end() ? person : *spare++));
        }
        sourceFrames.push_back(frame);
    }
    normalise(skeletons, how);
}

} // namespace kinelens
