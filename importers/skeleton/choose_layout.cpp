#include "importers/skeleton/choose_layout.h"

namespace kinelens {
namespace {

/// A tree through the edges, breadth first. What is left over becomes links.
const Layout& layoutFromEdges(const QStringList& names, std::vector<std::array<int, 2>> edges) {
    std::vector<int> parents(names.size(), -1);
    std::vector<int> reached;
    for (int root = 0, next = 0; root < names.size(); ++root) {
        if (!std::ranges::contains(reached, root)) reached.push_back(root);
        for (; next < std::ssize(reached); ++next)
            std::erase_if(edges, [&](std::array<int, 2> edge) {
                if (edge[1] == reached[next]) std::swap(edge[0], edge[1]);
                if (edge[0] != reached[next] || std::ranges::contains(reached, edge[1])) return false;
                parents[edge[1]] = edge[0];
                reached.push_back(edge[1]);
                return true;
            });
    }
    return ownLayout(names, parents, edges);
}

/// Each joint hangs from its nearest ancestor in the model that is there.
const Layout& layoutAfter(const Layout& model, const QStringList& names) {
    const QStringList parts = bodyPartsOf(names), modelParts = bodyPartsOf(model.joints);
    const auto own = [&](int modelJoint) { return static_cast<int>(parts.indexOf(modelParts[modelJoint])); };
    std::vector<int> parents(names.size(), -1);
    for (int joint = 0; joint < model.jointCount(); ++joint) {
        int above = model.parents[joint];
        while (above >= 0 && own(above) < 0)
            above = model.parents[above];
        if (own(joint) >= 0 && above >= 0) parents[own(joint)] = own(above);
    }
    std::vector<std::array<int, 2>> links;
    for (const auto [from, to] : model.links)
        if (own(from) >= 0 && own(to) >= 0) links.push_back({own(from), own(to)});
    return ownLayout(names, parents, links);
}

/// Over a few hundred poses, and the pairs whose joints were both seen.
double meanDistance(const Skeletons& skeletons, const std::vector<std::array<int, 2>>& pairs) {
    double sum = 0, count = 0;
    for (qsizetype frame = 0; frame < skeletons.frames(); frame += 1 + skeletons.frames() / 100)
        for (qsizetype person = 0; person < skeletons.people; ++person) {
            const Pose pose = skeletons.pose(frame, person);
            for (const auto [from, to] : pairs)
                if (const QVector3D step = pose[to] - pose[from];
                    isPresent(step) && pose[to] != QVector3D() && pose[from] != QVector3D()) {
                    sum += step.length();
                    ++count;
                }
        }
    return sum / count;
}

} // namespace

const Layout& numberedLayout(qsizetype joints) {
    if (joints > mostJoints) fail(u"It has %1; the limit is %2."_s.arg(counted(joints, u"joint"_s)).arg(mostJoints));
    QStringList names;
    for (qsizetype joint = 0; joint < joints; ++joint)
        names << QString::number(joint);
    return ownLayout(names);
}

const Layout& layoutWithJoints(const QStringList& names, const std::vector<std::array<int, 2>>& edges) {
    const Layout* boneless = &ownLayout(names);
    const QStringList parts = bodyPartsOf(names);
    const Layout* nearest = nullptr;
    qsizetype mostShared = names.size() / 2;
    for (const Layout& known : layouts()) {
        const QStringList knownParts = bodyPartsOf(known.joints);
        if (knownParts == parts) return known;
        const qsizetype shared =
            std::ranges::count_if(parts, [&](const QString& part) { return knownParts.contains(part); });
        if (shared > mostShared) {
            nearest = &known;
            mostShared = shared;
        }
    }
    if (!edges.empty()) return layoutFromEdges(names, edges);
    return nearest != nullptr ? layoutAfter(*nearest, names) : *boneless;
}

const Layout* judgeLayout(const Skeletons& skeletons) {
    std::vector<std::array<int, 2>> allPairs;
    for (int from = 0; from < skeletons.joints(); ++from)
        for (int to = 0; to < from; ++to)
            allPairs.push_back({from, to});
    const Layout* best = nullptr;
    std::optional<double> shortest;
    for (const Layout& known : layouts()) {
        if (known.jointCount() != skeletons.joints()) continue;
        constexpr double longestPlausibleShare = 0.7;
        if (!shortest) shortest = longestPlausibleShare * meanDistance(skeletons, allPairs);
        if (const double length = meanDistance(skeletons, known.lines()); length < *shortest) {
            best = &known;
            shortest = length;
        }
    }
    return best;
}

} // namespace kinelens
