#include "models/pose/tracks.h"

#include "core/skeleton/kept_sightings.h"

#include <QVector2D>

namespace kinelens {
namespace {

constexpr float longestAbsenceSeconds = 3, shortestTrackSeconds = 0.3F;
constexpr float worstMatch = 1;
/// Past this many, a newcomer takes the place of somebody who has gone.
constexpr std::size_t mostKeptApart = 8;

QVector2D placeOf(const Sighting& sighting) {
    return {sighting.body.x, sighting.body.y};
}

float secondsBetween(std::span<const std::int64_t> times, int earlier, int later) {
    return static_cast<float>(times[later] - times[earlier]) / 1e6F;
}

struct Track {
    std::vector<const Sighting*> sightings;
    QVector2D velocity;
    std::array<float, 6> clothes{};

    const Sighting& last() const { return *sightings.back(); }

    const Sighting& nearestTo(int frame) const {
        const auto after = std::ranges::lower_bound(sightings, frame, {}, &Sighting::frame);
        if (after == sightings.end()) return last();
        return after != sightings.begin() && frame - after[-1]->frame < (*after)->frame - frame ? *after[-1] : **after;
    }

    /// The longer somebody has been away, the less their place counts, and the more their clothes decide.
    float mismatchOf(const Sighting& next, float seconds) const {
        const QVector2D expected = placeOf(last()) + velocity * std::min(seconds, 0.7F);
        const float away = expected.distanceToPoint(placeOf(next)) / std::max(last().body.side, next.body.side);
        float colours = 0;
        for (const auto [own, other] : std::views::zip(clothes, next.clothes))
            colours += std::abs(own - other) / static_cast<float>(clothes.size());
        return away / (0.45F + seconds) + 2.5F * std::min(colours, 0.3F) +
               0.25F * std::abs(std::log(next.body.side / last().body.side)) + 0.1F * std::min(seconds, 1.0F);
    }

    void add(const Sighting& next, float seconds) {
        if (!sightings.empty() && seconds > 0)
            velocity += 0.2F * ((placeOf(next) - placeOf(last())) / seconds - velocity);
        sightings.push_back(&next);
        // Slowly, so that a moment behind somebody else does not change them.
        const float share = std::max(0.02F, 1 / static_cast<float>(sightings.size()));
        for (const auto [own, seen] : std::views::zip(clothes, next.clothes))
            own += share * (seen - own);
    }

    float prominence() const {
        float sum = 0;
        for (const Sighting* sighting : sightings)
            sum += std::min(sighting->body.side, 1.0F) *
                   std::reduce(sighting->visibility.begin(), sighting->visibility.end());
        return sum;
    }
};

std::vector<Track> link(std::span<const Sighting> sightings, std::span<const std::int64_t> times) {
    std::vector<Track> tracks;
    std::vector<std::size_t> recent;
    for (const auto together : sightings | std::views::chunk_by([](const Sighting& one, const Sighting& next) {
                                   return one.frame == next.frame;
                               })) {
        const int frame = together.front().frame;
        const auto absenceOf = [&](std::size_t track) {
            return secondsBetween(times, tracks[track].last().frame, frame);
        };
        std::erase_if(recent, [&](std::size_t track) { return absenceOf(track) > longestAbsenceSeconds; });
        std::vector<std::tuple<float, std::size_t, const Sighting*>> pairs;
        for (const Sighting& sighting : together)
            for (const std::size_t track : recent)
                if (const float mismatch = tracks[track].mismatchOf(sighting, absenceOf(track)); mismatch < worstMatch)
                    pairs.emplace_back(mismatch, track, &sighting);
        std::ranges::sort(pairs);
        std::vector<const Sighting*> taken;
        for (const auto& [mismatch, track, sighting] : pairs)
            if (tracks[track].last().frame != frame && !std::ranges::contains(taken, sighting))
                tracks[track].add(*taken.emplace_back(sighting), absenceOf(track));
        for (const Sighting& sighting : together)
            if (!std::ranges::contains(taken, &sighting)) {
                recent.push_back(tracks.size());
                tracks.emplace_back().add(sighting, 0);
            }
    }
    return tracks;
}

/// The networks now and then fit a second body to parts of somebody. That comes and goes, and never leaves them.
bool isGhostOf(const Track& host, const Track& track, std::span<const std::int64_t> times) {
    constexpr float longestStaySeconds = 2, furthest = 0.35F;
    if (5 * track.sightings.size() > 3 * host.sightings.size()) return false;
    int since = 0, before = -2;
    for (const Sighting* sighting : track.sightings) {
        if (std::exchange(before, sighting->frame) != sighting->frame - 1) since = sighting->frame;
        const Sighting& beside = host.nearestTo(sighting->frame);
        if (secondsBetween(times, since, sighting->frame) > longestStaySeconds ||
            std::abs(secondsBetween(times, beside.frame, sighting->frame)) > longestStaySeconds / 2 ||
            distanceBetween(beside, *sighting) > furthest * std::max(beside.body.side, sighting->body.side))
            return false;
    }
    return true;
}

/// Where the host was lost meanwhile, the ghost was them.
void absorbGhosts(std::vector<Track>& tracks, std::span<const std::int64_t> times) {
    for (Track& track : tracks) {
        const auto host = std::ranges::find_if(tracks, [&](const Track& one) { return isGhostOf(one, track, times); });
        if (host == tracks.end()) continue;
        std::vector<const Sighting*> both;
        std::ranges::set_union(host->sightings, track.sightings, std::back_inserter(both), {}, &Sighting::frame,
                               &Sighting::frame);
        host->sightings = std::move(both);
        track.sightings.clear();
    }
    std::erase_if(tracks, [](const Track& track) { return track.sightings.empty(); });
    std::ranges::stable_sort(tracks, {}, [](const Track& track) { return track.sightings.front()->frame; });
}

/// Each place is the tracks that take it in turn. The most prominent comes first.
std::vector<std::vector<const Track*>> placesOf(const std::vector<Track>& tracks) {
    std::vector<std::vector<const Track*>> places;
    const auto endOf = [](const std::vector<const Track*>& place) { return place.back()->last().frame; };
    for (const Track& track : tracks) {
        auto place = std::ranges::min_element(places, {}, endOf);
        if (places.size() < mostKeptApart || endOf(*place) >= track.sightings.front()->frame)
            place = places.emplace(places.end());
        place->push_back(&track);
    }
    std::ranges::stable_sort(places, std::greater(), [](const std::vector<const Track*>& place) {
        return std::ranges::fold_left(place | std::views::transform(&Track::prominence), 0.0F, std::plus());
    });
    return places;
}

} // namespace

std::optional<RecordedSkeletons> joinIntoTracks(std::span<const Sighting> sightings, std::vector<std::int64_t> times,
                                                QSize shape) {
    std::vector<Track> tracks = link(sightings, times);
    absorbGhosts(tracks, times);
    const auto frames = static_cast<int>(times.size());
    const float fewest = std::min(0.5F, shortestTrackSeconds / std::max(secondsBetween(times, 0, frames - 1), 1e-3F)) *
                         static_cast<float>(frames);
    std::erase_if(tracks, [&](const Track& track) { return static_cast<float>(track.sightings.size()) < fewest; });
    if (tracks.empty()) return {};
    const auto places = placesOf(tracks);

    RecordedSkeletons recorded{.skeletons = {.layout = &sightingLayout(), .people = std::ssize(places)},
                               .times = Array({frames}, std::move(times)),
                               .imageSize = shape,
                               .inPixels = true};
    Skeletons& skeletons = recorded.skeletons;
    skeletons.points.assign(frames * skeletons.people * Sighting::jointCount, missingPoint);
    recorded.confidence.resize(skeletons.points.size());
    const auto longSide = static_cast<float>(std::max(shape.width(), shape.height()));
    for (const auto& [person, place] : std::views::enumerate(places))
        for (const Track* track : place)
            for (const Sighting* sighting : track->sightings)
                for (int joint = 0; joint < Sighting::jointCount; ++joint) {
                    const qsizetype at = (sighting->frame * skeletons.people + person) * Sighting::jointCount + joint;
                    const auto [x, y, z] = sighting->joints.at(joint);
                    skeletons.points[at] = longSide * QVector3D(x, y, z);
                    // A hidden joint is still a fair guess, and stays.
                    recorded.confidence[at] = std::max(sighting->visibility.at(joint), 0.02F);
                }
    recorded.placement = {.up = u"-y"_s, .scale = usualBodySize / std::max(bodySize(skeletons), 1e-3F)};
    return recorded;
}

} // namespace kinelens
