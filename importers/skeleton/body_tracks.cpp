#include "importers/skeleton/body_tracks.h"

#include "importers/skeleton/capture.h"

namespace kinelens {
namespace {

std::span<const QVector3D> poseOf(const BodyTrack& track, std::size_t index) {
    const std::size_t joints = track.points.size() / track.frames.size();
    return std::span(track.points).subspan(index * joints, joints);
}

/// A chair or a table tracked as a body is squat, and shorter every way than somebody lying down.
bool looksLikeFurniture(const BodyTrack& track) {
    constexpr float widestPerson = 0.8F;
    constexpr float shortestLyingPerson = 1.3F;
    std::size_t squat = 0;
    for (std::size_t index = 0; index < track.frames.size(); ++index) {
        const Bounds bounds = boundsOf(poseOf(track, index));
        const QVector3D size = bounds.high - bounds.low;
        if (size.x() > widestPerson * size.y() && std::hypot(size.x(), size.z()) < shortestLyingPerson) ++squat;
    }
    return 10 * squat >= 7 * track.frames.size();
}

/// How far the body would have to jump for `later` to continue `earlier`, if it can.
std::optional<float> jumpBetween(const BodyTrack& earlier, const BodyTrack& later) {
    const qsizetype gap = later.frames.front() - earlier.frames.back();
    if (gap <= 0) return {};
    const Bounds before = boundsOf(poseOf(earlier, earlier.frames.size() - 1));
    const Bounds after = boundsOf(poseOf(later, 0));
    const float jump = (before.low + before.high).distanceToPoint(after.low + after.high) / 2;
    constexpr float slack = 0.4F, walkPerFrame = 0.04F;
    if (jump < slack + walkPerFrame * static_cast<float>(gap)) return jump;
    return {};
}

std::vector<BodyTrack> joinContinuations(std::vector<BodyTrack> tracks, QStringList& notes) {
    std::ranges::stable_sort(tracks, {}, [](const BodyTrack& track) { return track.frames.front(); });
    std::vector<BodyTrack> joined;
    for (BodyTrack& track : tracks) {
        BodyTrack* nearest = nullptr;
        float shortest = std::numeric_limits<float>::max();
        for (BodyTrack& earlier : joined)
            if (const auto jump = jumpBetween(earlier, track); jump && *jump < shortest) {
                nearest = &earlier;
                shortest = *jump;
            }
        if (nearest == nullptr) {
            joined.push_back(std::move(track));
            continue;
        }
        notes << u"Joined a body whose id changes in frame %1."_s.arg(track.frames.front());
        nearest->frames.append_range(track.frames);
        nearest->points.append_range(track.points);
    }
    return joined;
}

/// Drops the tracks that fail the test, unless all do.
template <typename Test>
void dropTracks(std::vector<BodyTrack>& tracks, const Test& isFalse, const QString& why, QStringList& notes) {
    if (std::ranges::all_of(tracks, isFalse)) return;
    for (std::size_t dropped = std::erase_if(tracks, isFalse); dropped > 0; --dropped)
        notes << u"Left out a false body: %1."_s.arg(why);
}

/// The joints' summed squared distance from where each is on average, which tracking noise barely adds to.
double movementOf(const BodyTrack& track) {
    double movement = 0;
    for (std::size_t joint = 0; joint < poseOf(track, 0).size(); ++joint) {
        QVector3D mean;
        float seen = 0;
        for (std::size_t index = 0; index < track.frames.size(); ++index)
            if (const QVector3D point = poseOf(track, index)[joint]; isPresent(point)) {
                const QVector3D offset = point - mean;
                mean += offset / ++seen;
                movement += QVector3D::dotProduct(offset, point - mean);
            }
    }
    return movement;
}

} // namespace

Skeletons peopleFromTracks(std::vector<BodyTrack> tracks, const Layout& layout, qsizetype frames, QStringList& notes) {
    dropTracks(tracks, looksLikeFurniture, u"it has the shape of furniture"_s, notes);
    tracks = joinContinuations(std::move(tracks), notes);
    std::size_t longest = 0;
    for (const BodyTrack& track : tracks)
        longest = std::max(longest, track.frames.size());
    constexpr std::size_t longestFlicker = 11;
    dropTracks(
        tracks, [&](const BodyTrack& track) { return track.frames.size() <= std::min(longestFlicker, longest / 3); },
        u"it shows for only a few frames"_s, notes);

    std::vector<std::pair<double, const BodyTrack*>> ranked;
    ranked.reserve(tracks.size());
    for (const BodyTrack& track : tracks)
        ranked.emplace_back(tracks.size() > 1 ? -movementOf(track) : 0, &track);
    std::ranges::sort(ranked);

    Capture capture;
    capture.allocate(layout, frames, std::ssize(tracks));
    Skeletons skeletons = std::move(capture.skeletons);
    for (qsizetype person = 0; person < skeletons.people; ++person) {
        const BodyTrack& track = *ranked[person].second;
        for (std::size_t index = 0; index < track.frames.size(); ++index)
            std::ranges::copy(poseOf(track, index), skeletons.pose(track.frames[index], person).begin());
    }
    return skeletons;
}

} // namespace kinelens
