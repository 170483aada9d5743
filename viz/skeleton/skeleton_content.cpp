#include "viz/skeleton/skeleton_content.h"

#include "core/skeleton/upright.h"

#include <QRegularExpression>

namespace kinelens {
namespace {

/// Joints that lie close together, as those of a face or a hand do, are drawn smaller so that they stay apart.
std::vector<float> radiiOf(const Layout& layout) {
    static const QRegularExpression small(u"thumb|finger|hand|index|pinky|toe|heel|eye|ear|nose|mouth"_s);
    constexpr int crowded = 40;
    std::vector<float> radii;
    for (const QString& part : bodyPartsOf(layout.joints))
        if (part == u"head")
            radii.push_back(0.075F);
        else
            radii.push_back(part.contains(small) || layout.jointCount() > crowded ? 0.019F : 0.032F);
    return radii;
}

} // namespace

SkeletonContent::SkeletonContent(const SkeletonStream& stream, TimeRange range)
    : skeletons(stream.read(range)), jointRadii(radiiOf(*skeletons.layout)) {
    if (stream.details().contains(u"estimator")) caption = u"Estimated"_s;
    if (!skeletons.invented.empty())
        caption = counted(std::ssize(skeletons.invented), u"invented joint"_s) + u" in grey"_s;
    const auto first = std::ranges::lower_bound(stream.frameTimes(), range.begin);
    times.assign(first, first + skeletons.frames());

    std::array<std::vector<float>, 3> axes;
    std::vector<float> lowest;
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
        for (qsizetype person = 0; person < skeletons.people; ++person) {
            float sole = missingValue;
            for (const QVector3D point : skeletons.pose(frame, person)) {
                if (!isPresent(point)) continue;
                sole = std::fmin(sole, point.y());
                for (int axis = 0; axis < 3; ++axis)
                    axes.at(axis).push_back(point[axis]);
            }
            if (!std::isnan(sole)) lowest.push_back(sole);
        }
    if (lowest.empty()) return;

    // Quantiles, because a tracker's stray joints would otherwise decide the floor and the framing.
    floor = quantile(lowest, 0.2) - 0.02F;
    const QVector3D low(quantile(axes[0], 0.01), floor, quantile(axes[2], 0.01));
    const QVector3D high(quantile(axes[0], 0.99), quantile(axes[1], 0.995), quantile(axes[2], 0.99));
    const QVector3D half = (high - low) / 2;
    centre = low + half;
    const float across = std::hypot(half.x(), half.z());
    reach = {0.15 + 1.15 * across, 0.1 + 1.12 * std::max(half.y() + 0.15 * across, 0.3)};
    // Seen from afar, as an animal in its arena is, the joints would otherwise vanish.
    for (float& radius : jointRadii)
        radius = std::max(radius, static_cast<float>(0.015 * reach.height()));
}

} // namespace kinelens
