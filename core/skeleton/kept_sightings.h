#pragma once

#include "core/skeleton/sighting.h"
#include "core/skeleton/skeletons.h"
#include "core/video/video_stream.h"

namespace kinelens {

/// People are found in blocks of this many steady frames. Each block is kept in the video's cache, from where the work
/// resumes, and from where it is drawn before it is finished.
inline constexpr qsizetype framesInBlock = 96;

/// `finder` names the networks and the settings.
void keepSightings(const VideoStream& video, qsizetype block, const QString& finder,
                   const std::vector<Sighting>& sightings);
/// Without a `finder`, any one's.
std::optional<std::vector<Sighting>> keptSightings(const VideoStream& video, qsizetype block,
                                                   const QString& finder = {});

/// Whoever has been found so far in a frame, in lengths of the picture's long side.
Skeletons sightedIn(const VideoStream& video, qsizetype frame);

const Layout& sightingLayout();

} // namespace kinelens
