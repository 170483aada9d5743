#pragma once

#include "core/skeleton/corrections.h"
#include "core/store/edit_store.h"

namespace kinelens {

/// The skeleton in that role or, with none, the clip's first. Throws if there is none.
const StreamInfo& skeletonOf(const Clip& clip, const QString& role = {});

/// The changes for a correction of that skeleton, of which only its kind, people, frames and joint need be given. A
/// joint is moved to the x and y of its point, and keeps its depth if the point has none. Filling takes every gap that
/// meets the frames. Throws UsageError if it makes no sense.
Changes trackChanges(const Project& project, const QString& clipId, const QString& role, Correction asked);

} // namespace kinelens
