#include "actions/annotations/frame_clock.h"

namespace kinelens {

const StreamInfo* leadingStream(const Clip& clip) {
    for (const StreamKind& kind : streamKinds())
        if (const StreamInfo* stream = clip.stream(kind.name)) return stream;
    return nullptr;
}

FrameClock::FrameClock(const Project& project, const Clip& clip, double assumed)
    : stream_(leadingStream(clip)), rate_(assumed > 0 ? assumed : assumedRate) {
    if (stream_ == nullptr) return;
    times_ = project.openStream(*stream_)->frameTimes();
    for (std::int64_t& time : times_)
        time = stream_->toClipTime(time);
    endUs_ = stream_->toClipTime(stream_->durationUs);
    firstNumber_ = stream_->details[u"first_frame"].toInteger();
    if (!times_.empty() && endUs_ > times_.front())
        rate_ = 1e6 * static_cast<double>(frames()) / static_cast<double>(endUs_ - times_.front());
}

qint64 FrameClock::timeOf(qint64 frame) const {
    if (frame >= 0 && frame < frames()) return times_[frame];
    const auto spanOf = [&](qint64 count) { return qRound64(1e6 * static_cast<double>(count) / rate_); };
    return frame < 0 && !times_.empty() ? times_.front() + spanOf(frame) : endUs_ + spanOf(frame - frames());
}

TimeRange FrameClock::timesOf(FrameSpan span) const {
    if (span.numbersPerSecond == 0) return {timeOf(span.begin), timeOf(span.end)};
    const auto timeOfNumber = [&](qint64 number) {
        const qint64 timeUs = qRound64(1e6 * static_cast<double>(number - firstNumber_) / span.numbersPerSecond);
        return stream_ != nullptr ? stream_->toClipTime(timeUs) : timeUs;
    };
    return {timeOfNumber(span.begin), timeOfNumber(span.end)};
}

qint64 FrameClock::frameNear(qint64 timeUs) const {
    if (timeUs >= endUs_ || times_.empty())
        return frames() + std::max<qint64>(0, qRound64(static_cast<double>(timeUs - endUs_) * rate_ / 1e6));
    const qint64 frame = frameAt(times_, timeUs);
    return timeUs - timeOf(frame) <= timeOf(frame + 1) - timeUs ? frame : frame + 1;
}

} // namespace kinelens
