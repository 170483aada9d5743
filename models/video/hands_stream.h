#pragma once

#include "core/skeleton/skeleton_stream.h"
#include "core/video/video_stream.h"
#include "models/model.h"
#include "models/video/shot_plan.h"

namespace kinelens {

inline constexpr auto handsInput = "hands"_L1;

/// What each quarter of a picture shows of a frame, in shares of it, row by row. Null for a hand that is not there.
using Tiles = std::array<QRectF, 4>;

/// A video as squares that follow the wrists: the main person's above, and below those the second person's or, with
/// nobody else, the same from twice as far.
class HandsStream final : public Stream {
public:
    /// `toSkeletonTime` is from the clock of the whole video. `person` is a cut's.
    HandsStream(std::shared_ptr<const VideoStream> video, std::shared_ptr<const SkeletonStream> skeleton,
                std::function<qint64(qint64)> toSkeletonTime, int person);

    const std::vector<std::int64_t>& frameTimes() const override { return video_->frameTimes(); }
    std::vector<float> activity(const JobContext& job) const override { return video_->activity(job); }
    std::shared_ptr<Stream> cut(Cut part) const override;
    Cache cache() const override { return video_->cache(); }

    const std::shared_ptr<const VideoStream>& video() const { return video_; }
    /// The shot's crop is taken of each.
    Tiles tilesOf(const Shot& shot) const;

private:
    const std::vector<Tiles>& allTiles() const;

    std::shared_ptr<const VideoStream> video_;
    std::shared_ptr<const SkeletonStream> skeleton_;
    std::function<qint64(qint64)> toSkeletonTime_;
    int person_;
    mutable std::once_flag followed_;
    mutable std::vector<Tiles> tiles_;
};

Guide handsGuide();

} // namespace kinelens
