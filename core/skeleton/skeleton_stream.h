#pragma once

#include "core/skeleton/skeletons.h"
#include "core/streams/stream.h"

namespace kinelens {

inline constexpr auto skeletonKindName = "skeleton"_L1;

class SkeletonStream final : public Stream {
public:
    SkeletonStream(const QJsonObject& details, ArrayReader arrays);

    const std::vector<std::int64_t>& frameTimes() const override { return times_; }
    /// The joints' mean movement since the frame before, in metres.
    std::vector<float> activity() const override;

    const Layout& layout() const { return layout_; }

    /// The frames that start within the range, upright.
    Skeletons read(TimeRange range = {}) const;

private:
    Skeletons readRows(RowRange rows) const;

    const Layout& layout_;
    ArrayReader arrays_;
    std::vector<std::int64_t> times_;
    float pitch_;
};

StreamKind skeletonKind();

/// Throws if nobody appears in any frame.
Recording skeletonRecording(const Skeletons& skeletons, Array times);

} // namespace kinelens
