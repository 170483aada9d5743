#include "models/skeleton/preprocessing.h"

#include "core/skeleton/upright.h"
#include "models/skeleton/body_graph.h"

#include <QtMath>

namespace kinelens {
namespace {

/// A measure of the first person, in each frame that has the joints for it.
template <typename Measure>
std::vector<QVector3D> measured(const Skeletons& skeletons, const Measure& measure) {
    std::vector<QVector3D> values;
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
        if (const QVector3D value = measure(skeletons.pose(frame, 0)); isPresent(value)) values.push_back(value);
    return values;
}

/// 2s-AGCN's two rotations, from the first frame: the spine onto the vertical, then the shoulders onto x.
void alignBody(Skeletons& skeletons, const Landmarks& at) {
    const auto turnOnto = [&](Landmarks::Pair from, Landmarks::Pair to, QVector3D axis) {
        const auto directions = measured(skeletons, [&](Pose pose) { return midway(pose, to) - midway(pose, from); });
        if (!directions.empty() && !directions.front().isNull())
            rotate(skeletons.points, QQuaternion::rotationTo(directions.front(), axis));
    };
    turnOnto(at.pelvis, at.centre == at.pelvis ? at.neck : at.centre, {0, 1, 0});
    // In a picture the shoulders' direction says little: from the side they coincide.
    if (skeletons.coordinates == 3)
        turnOnto({at.shoulders[0], at.shoulders[0]}, {at.shoulders[1], at.shoulders[1]}, {1, 0, 0});
}

/// Turns about the vertical, until the shoulders and hips lie along x on average.
void alignFacing(Skeletons& skeletons, const Landmarks& at) {
    const auto widths = measured(skeletons, [&](Pose pose) {
        return pose[at.shoulders[1]] - pose[at.shoulders[0]] + pose[at.hips[1]] - pose[at.hips[0]];
    });
    const QVector3D across = std::accumulate(widths.begin(), widths.end(), QVector3D());
    rotate(skeletons.points,
           QQuaternion::fromAxisAndAngle(0, 1, 0, qRadiansToDegrees(std::atan2(across.z(), across.x()))));
}

} // namespace

std::vector<QVector3D> pathOf(const Skeletons& skeletons) {
    const std::optional<Landmarks>& at = skeletons.layout->landmarks;
    const auto centreOf = [&](Pose pose) { return at ? midway(pose, at->centre) : boundsOf(pose).centre(); };
    const auto centres = measured(skeletons, centreOf);
    QVector3D last = centres.empty() ? boundsOf(skeletons.points).centre() : centres.front();
    std::vector<QVector3D> path;
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame) {
        if (const QVector3D here = centreOf(skeletons.pose(frame, 0)); isPresent(here)) last = here;
        path.push_back(last);
    }
    return path;
}

void subtractPath(Skeletons& skeletons, const std::vector<QVector3D>& path) {
    for (qsizetype at = 0; at < std::ssize(skeletons.points); ++at)
        skeletons.points[at] -= path[at / (skeletons.people * skeletons.joints())];
}

void carryPath(Skeletons& skeletons, const std::vector<QVector3D>& path) {
    const std::vector<int> parents = treeOf(*skeletons.layout);
    const auto root = std::ranges::find(parents, -1) - parents.begin();
    for (qsizetype frame = 0; frame < skeletons.frames(); ++frame)
        skeletons.pose(frame, 0)[root] = path[frame];
}

void normalise(Skeletons& skeletons, const Normalisation& how) {
    std::vector<QVector3D> path = pathOf(skeletons);
    if (!how.centreEachFrame) std::ranges::fill(path, QVector3D(path.front()));
    subtractPath(skeletons, path);
    const std::optional<Landmarks>& at = skeletons.layout->landmarks;
    if (at && how.align == Normalisation::Align::Body) alignBody(skeletons, *at);
    if (at && how.align == Normalisation::Align::Facing) alignFacing(skeletons, *at);
    if (const float size = how.resize ? bodySize(skeletons) : 0; size > 0)
        Placement{.scale = usualBodySize / size}.apply(skeletons.points);
}

void turnToSecondView(Skeletons& skeletons) {
    const QVector3D axis = skeletons.coordinates == 3 ? QVector3D(0, 1, 0) : QVector3D(0, 0, 1);
    rotate(skeletons.points, QQuaternion::fromAxisAndAngle(axis, secondViewDegrees));
}

std::vector<double> samplePositions(qsizetype available, const TimeSampling& how, Random* random) {
    const auto last = static_cast<double>(available - 1);
    const double length = last * (random != nullptr ? random->uniform(how.leastShare, 1) : 1);
    const double start = random != nullptr ? random->uniform(0, last - length) : 0;
    const double warp = random != nullptr && how.warp > 0 ? random->uniform(-how.warp, how.warp) : 0;
    std::vector<double> positions(how.frames);
    for (qsizetype index = 0; index < how.frames; ++index) {
        const auto at = static_cast<double>(index);
        if (how.repeat && available <= how.frames) {
            positions[index] = std::floor(start) + std::fmod(at, std::floor(length) + 1);
            continue;
        }
        const double share = (at + (random != nullptr ? random->uniform() : 0.5)) / static_cast<double>(how.frames);
        positions[index] = start + length * (share + warp * std::sin(std::numbers::pi * share) / std::numbers::pi);
    }
    return positions;
}

Skeletons resample(const Skeletons& skeletons, const std::vector<double>& positions) {
    Skeletons sampled{.layout = skeletons.layout, .people = skeletons.people, .coordinates = skeletons.coordinates};
    const qsizetype perFrame = skeletons.people * skeletons.joints();
    sampled.points.reserve(positions.size() * perFrame);
    for (const double position : positions) {
        const auto before = static_cast<qsizetype>(position);
        const qsizetype after = std::min(before + 1, skeletons.frames() - 1);
        const auto share = static_cast<float>(position - static_cast<double>(before));
        for (qsizetype index = 0; index < perFrame; ++index) {
            const QVector3D from = skeletons.points[before * perFrame + index];
            const QVector3D to = skeletons.points[after * perFrame + index];
            const QVector3D between = from + share * (to - from);
            const QVector3D nearest = share < 0.5F ? from : to;
            sampled.points.push_back(isPresent(between) ? between : nearest);
        }
    }
    return sampled;
}

void distort(Skeletons& skeletons, const Distortion& most, Random& random) {
    const auto within = [&](double limit) { return static_cast<float>(random.uniform(-limit, limit)); };
    const QVector3D scale{1 + within(most.stretch), 1 + within(most.stretch), 1 + within(most.stretch)};
    const QVector3D angles{within(most.tiltDegrees), within(most.rotateDegrees), within(most.tiltDegrees)};
    for (QVector3D& point : skeletons.points)
        point *= scale;
    rotate(skeletons.points, QQuaternion::fromEulerAngles(angles));
    if (most.jitterMetres == 0) return;
    // Each joint is misplaced for the whole clip, as in another build of body, and trembles about that place.
    const double reach = random.uniform(0, most.jitterMetres);
    const auto offset = [&](double limit) { return QVector3D{within(limit), within(limit), within(limit)}; };
    std::vector<QVector3D> misplaced(skeletons.people * skeletons.joints());
    std::ranges::generate(misplaced, [&] { return offset(reach); });
    for (std::size_t at = 0; at < skeletons.points.size(); ++at)
        skeletons.points[at] += misplaced[at % misplaced.size()] + offset(reach / 2);
}

Skeletons bonesOf(const Skeletons& skeletons) {
    Skeletons bones = skeletons;
    const std::vector<int> parents = treeOf(*skeletons.layout);
    for (qsizetype at = 0; at < std::ssize(bones.points); ++at) {
        const qsizetype joint = at % bones.joints();
        const int parent = parents[joint];
        bones.points[at] -= skeletons.points[parent < 0 ? at : at - joint + parent];
    }
    return bones;
}

Skeletons motionOf(const Skeletons& skeletons) {
    Skeletons motion = skeletons;
    const std::size_t perFrame = skeletons.people * skeletons.joints();
    for (std::size_t at = 0; at < motion.points.size(); ++at)
        motion.points[at] =
            at + perFrame < motion.points.size() ? skeletons.points[at + perFrame] - skeletons.points[at] : QVector3D();
    return motion;
}

} // namespace kinelens
