#include "models/skeleton/skeleton_sample.h"

#include "core/skeleton/conversion.h"
#include "core/skeleton/tracking.h"

namespace kinelens {
namespace {

const Conversion& conversionBetween(const Layout& from, const Layout& to) {
    const Conversion* conversion = Conversion::between(from, to);
    if (conversion == nullptr) fail(u"Its layout, %1, lacks joints of the run's, %2."_s.arg(from.name, to.name));
    return *conversion;
}

} // namespace

QString skeletonObjection(const Layout& own, const Layout& layout) {
    const auto found = attempt([&] { conversionBetween(own, layout); });
    return found ? QString() : found.error().message;
}

QString skeletonInvention(const Layout& own, int ownCoordinates, const Layout& layout, int coordinates) {
    const QStringList joints = layout.namesOf(conversionBetween(own, layout).invented());
    QStringList sentences;
    if (!joints.isEmpty())
        sentences << u"The layout %1 is taken as %2, with %3: %4."_s.arg(
            own.name, layout.name, counted(joints.size(), u"invented joint"_s), someOf(joints));
    if (ownCoordinates < coordinates)
        sentences
            << u"Skeletons in 2D are taken as flat ones in 3D, which a run that learned from depth judges poorly until it is fine-tuned on them."_s;
    return sentences.join(u' ');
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
    : sourceJoints(conversionBetween(*stream.layout, layout).sourceJoints()), streamLayout(stream.layout),
      streamFrames(stream.frames()), streamPeople(stream.people), streamJoints(stream.joints()) {}

Skeletons SkeletonSample::inLayout(const Skeletons& stream, const Layout& layout) {
    return conversionBetween(*stream.layout, layout).of(stream);
}

SkeletonSample::SkeletonSample(const Skeletons& stream, const Layout& layout, qsizetype mostPeople,
                               const Normalisation& how)
    : SkeletonSample(stream, layout) {
    const Skeletons all = inLayout(stream, layout);
    const std::vector<qsizetype> ranked = rankPeople(all);
    if (ranked.empty()) fail(u"There is no body in any frame."_s);
    skeletons = {.layout = &layout,
                 .people = std::min(std::ssize(ranked), std::ptrdiff_t{mostPeople}),
                 .coordinates = stream.coordinates,
                 .invented = all.invented};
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
