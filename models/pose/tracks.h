#pragma once

#include "core/skeleton/recorded_skeletons.h"
#include "core/skeleton/sighting.h"

namespace kinelens {

/// Gives each person one place through a video, by where they were heading and what they wear. The one who is seen
/// longest and largest comes first. The sightings are in the order of their frames, whose times these are, and the
/// picture's shape is in square pixels. None if nobody was seen for more than a moment.
std::optional<RecordedSkeletons> joinIntoTracks(std::span<const Sighting> sightings, std::vector<std::int64_t> times,
                                                QSize shape);

} // namespace kinelens
