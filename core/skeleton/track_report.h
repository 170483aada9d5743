#pragma once

#include "core/skeleton/skeleton_stream.h"

namespace kinelens {

/// Who is in which frames of a stream, and which frames a person should look over.
struct TrackReport {
    std::vector<std::vector<RowRange>> seen; ///< For each person, in order.
    /// Where somebody vanishes for a moment, is hardly visible, leaps, or covers somebody else.
    std::vector<RowRange> doubtful;
    qsizetype mainPerson = 0; ///< Whom models take first.

    static TrackReport of(const SkeletonStream& stream, const JobContext& job);

    /// The frames between two spans in which the person is seen.
    std::vector<RowRange> gapsOf(qsizetype person) const;
};

} // namespace kinelens
