#pragma once

#include "core/jobs/job_context.h"
#include "models/pose/networks.h"

#include <QImage>

#include <span>

namespace kinelens {

/// Finds at most `mostPeople` in each of some consecutive frames, of Format_RGB32, of which the first has the number
/// `first`. Whoever is found is followed forwards and backwards from there. `earlier` are the sightings before those.
std::vector<Sighting> searchFrames(PoseNetworks& networks, std::span<const QImage> pictures, int first,
                                   std::span<const Sighting> earlier, int mostPeople, const JobContext& job);

} // namespace kinelens
