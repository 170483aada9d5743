#pragma once

#include "core/flow/flow_stream.h"
#include "core/flow/video_flow.h"
#include "core/video/video_stream.h"

#include <deque>

namespace kinelens {

/// TV-L1 between a video's steady frames, with a short side of at most 240 pixels, and to a sixteenth of a pixel. It is
/// computed a block of frames at a time, when first asked for, and kept in the video's cache.
class ComputedFlow final : public FlowStream {
public:
    explicit ComputedFlow(std::shared_ptr<const VideoStream> video);

    const std::vector<std::int64_t>& frameTimes() const override { return times_; }
    std::vector<float> activity(const JobContext& job) const override { return video_->activity(job); }
    QSize size() const override { return size_; }
    FlowField at(qsizetype frame, const JobContext& job) const override;
    bool isReady(qsizetype frame) const override;

    const VideoStream& video() const { return *video_; }
    /// A rough one, at once.
    FlowField preview(qsizetype frame) const;

    static constexpr qsizetype framesInBlock = 16;
    /// Changes whenever the values would.
    static constexpr auto version = "1"_L1;

private:
    QString keyOf(qsizetype block) const;
    QByteArray remembered(qsizetype block) const;
    QByteArray compute(qsizetype block, const JobContext& job) const;

    std::shared_ptr<const VideoStream> video_;
    std::vector<qsizetype> videoFrames_; ///< One more than it has frames.
    std::vector<std::int64_t> times_;
    QSize size_;

    mutable std::mutex recentMutex_;
    mutable std::deque<std::pair<qsizetype, QByteArray>> recent_;
    mutable std::mutex solverMutex_;
    mutable std::optional<VideoFlow> solver_;
};

} // namespace kinelens
