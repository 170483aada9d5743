#include "viz/skeleton/skeleton_overlays.h"

#include "viz/colours.h"

namespace kinelens {
namespace {

Stroke arrow(QVector3D from, QVector3D to, float arch, float radius) {
    const QVector3D bulge =
        arch * (QVector3D::crossProduct(to - from, {0, 0, 1}) - QVector3D(0, 0, (to - from).length()));
    const auto at = [&](float share) { return from + share * (to - from) + 4 * share * (1 - share) * bulge; };
    const float head = std::min(0.35F, 0.07F / (to - from).length()), neck = 0.8F - head;
    constexpr int segments = 8;
    Stroke stroke;
    for (int step = 0; step <= segments; ++step)
        stroke.points.push_back(at(neck * static_cast<float>(step) / segments));
    stroke.radii.assign(stroke.points.size(), radius);
    stroke.points.insert(stroke.points.end(), {at(neck + 0.01F), at(0.8F), to});
    stroke.radii.insert(stroke.radii.end(), {radius + 0.013F, 0.6F * radius, 0.6F * radius});
    return stroke;
}

} // namespace

std::vector<Stroke> trailsAt(const SkeletonContent& content, qsizetype frame, bool dark) {
    constexpr qint64 spanUs = 1'000'000;
    constexpr qsizetype mostPoints = 30;
    const Skeletons& skeletons = content.skeletons;
    const qsizetype first = frameAt(content.times, content.times[frame] - spanUs);
    std::vector<std::pair<float, Stroke>> trails;
    float furthest = 0.05F;
    for (qsizetype at = 0; at < skeletons.people * skeletons.joints(); ++at) {
        Stroke trail{.colour = seriesColour(at / skeletons.joints() + 2, dark)};
        for (qsizetype earlier = frame; earlier >= first; earlier -= 1 + (frame - first) / mostPoints) {
            const QVector3D point = skeletons.pose(earlier, at / skeletons.joints())[at % skeletons.joints()];
            if (!isPresent(point)) break;
            if (!trail.points.empty() && point.distanceToPoint(trail.points.back()) < 0.005F) continue;
            trail.points.push_back(point);
            trail.radii.push_back(0.009F -
                                  0.008F * static_cast<float>(frame - earlier) / static_cast<float>(frame - first + 1));
        }
        if (trail.points.size() < 2) continue;
        const float reach = boundsOf(trail.points).size().length();
        furthest = std::max(furthest, reach);
        trails.emplace_back(reach, std::move(trail));
    }
    std::vector<Stroke> strokes;
    for (auto& [reach, trail] : trails)
        if (reach > furthest / 3) strokes.push_back(std::move(trail));
    return strokes;
}

std::vector<Stroke> arrowsAt(const SkeletonContent& content, qsizetype frame, const Explanation::Graph& graph,
                             bool dark) {
    const std::size_t joints = graph.parts.size();
    const Pose everybody(content.skeletons.pose(frame, 0).data(),
                         content.skeletons.people * content.skeletons.joints());
    std::vector<std::size_t> links;
    for (std::size_t link = 0; link < graph.weights.size(); ++link)
        if (link / joints != link % joints &&
            std::cmp_less(std::max(graph.parts[link / joints], graph.parts[link % joints]), everybody.size()))
            links.push_back(link);
    const auto strength = [&](std::size_t link) { return std::abs(graph.weights[link]); };
    std::ranges::sort(links, std::greater<>(), strength);
    links.resize(std::min(links.size(), joints));

    std::vector<Stroke> arrows;
    for (const std::size_t link : links) {
        const QVector3D from = everybody[graph.parts[link / joints]], to = everybody[graph.parts[link % joints]];
        if (!isPresent(to - from) || from.distanceToPoint(to) < 0.005F || strength(link) == 0) continue;
        arrows.push_back(arrow(from, to, graph.directedEdges ? 0 : 0.18F,
                               0.002F + 0.008F * strength(link) / strength(links.front())));
        arrows.back().colour = seriesColour(graph.weights[link] > 0 ? 1 : 0, dark);
    }
    return arrows;
}

} // namespace kinelens
