#include "core/skeleton/tracking.h"

#include "core/skeleton/upright.h"

#include <ranges>

namespace kinelens {

std::vector<qsizetype> rankPeople(const std::vector<qsizetype>& framesSeen, qsizetype chosen) {
    std::vector<qsizetype> ranked;
    for (qsizetype person = 0; person < std::ssize(framesSeen); ++person)
        if (framesSeen[person] > 0) ranked.push_back(person);
    std::ranges::stable_partition(
        ranked, [&](qsizetype person) { return 2 * framesSeen[person] >= std::ranges::max(framesSeen); });
    std::ranges::stable_partition(ranked, [&](qsizetype person) { return person == chosen; });
    return ranked;
}

std::vector<qsizetype> rankPeople(const Skeletons& skeletons) {
    std::vector<qsizetype> seen(skeletons.people);
    for (qsizetype person = 0; person < skeletons.people; ++person)
        for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
            seen[person] += skeletons.shows(frame, person) ? 1 : 0;
    return rankPeople(seen, skeletons.mainPerson);
}

qsizetype mainPersonOf(const Skeletons& skeletons) {
    if (std::ranges::contains(rankPeople(skeletons), skeletons.mainPerson)) return skeletons.mainPerson;
    return std::ranges::max(
        std::views::iota(qsizetype{0}, std::max<qsizetype>(1, skeletons.people)), {}, [&](qsizetype person) {
            return std::ranges::count_if(std::views::iota(qsizetype{0}, skeletons.frames()),
                                         [&](qsizetype frame) { return skeletons.shows(frame, person); });
        });
}

float jitterOf(const Skeletons& skeletons, qsizetype person, std::span<const int> joints) {
    float sum = 0, count = 0;
    for (qsizetype frame = 1; frame + 1 < skeletons.frames(); ++frame)
        for (const int joint : joints) {
            const auto at = [&](qsizetype step) { return skeletons.pose(frame + step, person)[joint]; };
            if (const QVector3D off = at(0) - (at(-1) + at(1)) / 2; isPresent(off)) {
                sum += off.length();
                ++count;
            }
        }
    return sum / std::max(count, 1.0F);
}

Tracking Tracking::of(const Skeletons& skeletons) {
    const qsizetype person = mainPersonOf(skeletons);
    const std::vector joints(std::from_range, std::views::iota(0, skeletons.layout->jointCount()));
    float absent = 0, strayed = 0, usual = 0;
    for (const int joint : joints) {
        const int parent = skeletons.layout->parents[joint];
        std::vector<float> lengths;
        for (qsizetype frame = 0; frame < skeletons.frames(); ++frame) {
            const Pose pose = skeletons.pose(frame, person);
            absent += isPresent(pose[joint]) ? 0 : 1;
            if (parent >= 0 && isPresent(pose[joint] - pose[parent]))
                lengths.push_back(pose[joint].distanceToPoint(pose[parent]));
        }
        for (const float median = lengths.empty() ? 0 : quantile(lengths, 0.5); const float length : lengths) {
            strayed += std::abs(length - median);
            usual += median;
        }
    }
    return {.missing = absent / static_cast<float>(std::max<qsizetype>(1, skeletons.frames() * skeletons.joints())),
            .stretch = usual > 0 ? strayed / usual : 0,
            .jitterMm = 1000 * jitterOf(skeletons, person, joints)};
}

} // namespace kinelens
