#pragma once

#include "core/skeleton/skeleton_stream.h"
#include "core/skeleton/tracking.h"
#include "core/store/project.h"

namespace kinelens {

/// Whether it is a skeleton that is left with no body: a piece of a take, or one whose tracks were deleted.
inline bool showsNobody(const Project& project, StreamInfo info) {
    if (info.kind != skeletonKindName || (!info.cut && info.corrections.isEmpty())) return false;
    const std::optional<Cut> cut = std::exchange(info.cut, {});
    const auto whole = project.openStream(info)->shareAs<SkeletonStream>();
    const Skeletons skeletons = whole->asRecorded(cut ? framesIn(whole->frameTimes(), *cut) : RowRange()).trusted();
    const std::vector<qsizetype> shown = rankPeople(skeletons);
    const qsizetype named = cut.value_or(Cut()).person - 1;
    return named >= 0 && named < skeletons.people ? !std::ranges::contains(shown, named) : shown.empty();
}

} // namespace kinelens
