#include "widgets/state/playhead.h"

#include "core/streams/stream.h"

namespace kinelens {

qint64 edgeBeside(std::span<const std::int64_t> edges, qint64 timeUs, int direction) {
    const qsizetype index = direction > 0 ? std::ranges::upper_bound(edges, timeUs) - edges.begin()
                                          : std::ranges::lower_bound(edges, timeUs) - edges.begin() - 1;
    return edges[std::clamp<qsizetype>(index, 0, std::ssize(edges) - 1)];
}

Playhead::Playhead() {
    ticks_.setTimerType(Qt::PreciseTimer);
    ticks_.setInterval(8);
    connect(&ticks_, &QTimer::timeout, this, &Playhead::advance);
}

void Playhead::setClip(std::vector<std::int64_t> frameTimes, qint64 durationUs) {
    frameTimes_ = std::move(frameTimes);
    durationUs_ = durationUs;
    exactUs_ = 0;
    frame_ = 0;
    edges_ = frameTimes_;
    edges_.push_back(std::max<qint64>(durationUs, frameTimes_.empty() ? 0 : frameTimes_.back() + 1));
    sinceTick_.start();
    if (const qint64 markUs = std::exchange(awaited_, std::nullopt).value_or(0); markUs > 0) seekToMark(markUs);
    Q_EMIT moved();
}

double Playhead::watchableSpeed() const {
    for (const double speed : {1.0, 0.1, 0.01})
        if (durationUs_ == 0 || static_cast<double>(durationUs_) >= 500'000 * speed) return speed;
    return 0.001;
}

void Playhead::setPlaying(bool playing) {
    if (std::exchange(playing_, playing) == playing) return;
    if (playing) {
        if (frame_ + 1 == std::ssize(frameTimes_)) seek(0);
        sinceTick_.start();
        ticks_.start();
    } else {
        ticks_.stop();
    }
    Q_EMIT stateChanged();
}

void Playhead::setLooping(bool loops) {
    loops_ = loops;
    Q_EMIT stateChanged();
}

void Playhead::setSpeed(double speed) {
    speed_ = speed;
}

void Playhead::seek(qint64 timeUs) {
    exactUs_ = std::clamp<qint64>(timeUs, 0, durationUs_);
    const qsizetype frame = frameAt(frameTimes_, exactUs_);
    if (std::exchange(frame_, frame) != frame) Q_EMIT moved();
}

void Playhead::seekToMark(qint64 timeUs) {
    const qint64 nextUs = edgeBeside(timeUs, 1), startUs = edgeBeside(timeUs + 1, -1);
    if (awaited_)
        awaited_ = timeUs;
    else
        seek(nextUs - timeUs <= std::min<qint64>(500, (nextUs - startUs) / 4) ? nextUs : timeUs);
}

void Playhead::step(qsizetype frames) {
    setPlaying(false);
    if (!frameTimes_.empty()) seek(frameTimes_[std::clamp<qsizetype>(frame_ + frames, 0, std::ssize(frameTimes_) - 1)]);
}

void Playhead::advance() {
    const qint64 next = exactUs_ + qRound64(speed_ * static_cast<double>(sinceTick_.nsecsElapsed()) / 1000);
    sinceTick_.start();
    if (durationUs_ == 0) return;
    seek(loops_ ? next % durationUs_ : next);
    if (!loops_ && next >= durationUs_) setPlaying(false);
}

} // namespace kinelens
