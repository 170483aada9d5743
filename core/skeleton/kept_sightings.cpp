#include "core/skeleton/kept_sightings.h"

namespace kinelens {
namespace {

QString keyOf(qsizetype block) {
    return u"sightings 1 %1"_s.arg(block);
}

} // namespace

const Layout& sightingLayout() {
    return layouts().get(u"mediapipe-33"_s);
}

void keepSightings(const VideoStream& video, qsizetype block, const QString& finder,
                   const std::vector<Sighting>& sightings) {
    video.cache().keep(keyOf(block),
                       finder.toUtf8() + '\n' + QByteArrayView(std::as_bytes(std::span(sightings))).toByteArray());
}

std::optional<std::vector<Sighting>> keptSightings(const VideoStream& video, qsizetype block, const QString& finder) {
    const QByteArray kept = video.cache().find(keyOf(block)).value_or(QByteArray());
    const qsizetype start = kept.indexOf('\n') + 1;
    if (start == 0 || (!finder.isEmpty() && kept.first(start - 1) != finder.toUtf8())) return {};
    std::vector<Sighting> sightings((kept.size() - start) / sizeof(Sighting));
    std::ranges::copy(std::as_bytes(std::span(kept)).subspan(start, sightings.size() * sizeof(Sighting)),
                      std::as_writable_bytes(std::span(sightings)).begin());
    if (std::ranges::any_of(sightings,
                            [&](const Sighting& one) { return one.frame < 0 || one.frame / framesInBlock != block; }))
        return {};
    return sightings;
}

Skeletons sightedIn(const VideoStream& video, qsizetype frame) {
    if (!video.cache().has(keyOf(0))) return {};
    const std::vector<qsizetype> steady = steadyFrames(video.frameTimes());
    const qsizetype index = std::ranges::upper_bound(steady, frame) - steady.begin() - 1;
    Skeletons skeletons{.layout = &sightingLayout()};
    for (const Sighting& sighting : keptSightings(video, index / framesInBlock).value_or(std::vector<Sighting>())) {
        if (sighting.frame != index) continue;
        ++skeletons.people;
        for (const auto [x, y, z] : sighting.joints)
            skeletons.points.emplace_back(x, y, z);
    }
    return skeletons;
}

} // namespace kinelens
