#pragma once

#include "core/store/project.h"

namespace kinelens {

/// The one in which its frames are counted: a video if it has one, and events last. Null if it has none.
const StreamInfo* leadingStream(const Clip& clip);

/// Turns a clip's frame numbers into times and back. Frames are those of its first stream, as in the window.
class FrameClock {
public:
    /// `assumed` is the rate of a clip that has no recording. 0 is the usual guess.
    FrameClock(const Project& project, const Clip& clip, double assumed = 0);

    const StreamInfo* stream() const { return stream_; }
    qint64 frames() const { return std::ssize(times_); }
    double framesPerSecond() const { return rate_; }

    /// Frames past the ends go on at its mean rate.
    qint64 timeOf(qint64 frame) const;
    TimeRange timesOf(FrameSpan span) const;
    /// The frame that starts nearest to the time.
    qint64 frameNear(qint64 timeUs) const;

private:
    const StreamInfo* stream_;
    std::vector<std::int64_t> times_; ///< On the clip's clock.
    qint64 endUs_ = 0;
    qint64 firstNumber_ = 0;
    double rate_;
};

} // namespace kinelens
