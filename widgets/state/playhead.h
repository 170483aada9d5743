#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include <span>
#include <vector>

namespace kinelens {

/// Among rising times, the nearest one before or after a time, or else the first or last.
qint64 edgeBeside(std::span<const std::int64_t> edges, qint64 timeUs, int direction);

/// The one clock that every view follows. It keeps real time, and skips frames when drawing is slow.
class Playhead : public QObject {
    Q_OBJECT

public:
    Playhead();

    /// Goes to the start, or to where seekToMark() was last sent since expectClip(). Times are on the clip's clock.
    void setClip(std::vector<std::int64_t> frameTimes, qint64 durationUs);

    /// Another clip is on its way. Until it comes, a seek to a mark is kept for it.
    void expectClip() { awaited_ = 0; }

    const std::vector<std::int64_t>& frameTimes() const { return frameTimes_; }
    qint64 durationUs() const { return durationUs_; }
    qsizetype frame() const { return frame_; }
    qint64 timeUs() const { return frameTimes_.empty() ? 0 : frameTimes_[frame_]; }
    qint64 exactUs() const { return exactUs_; }
    /// The frames' starts, and the end of the last.
    const std::vector<std::int64_t>& edges() const { return edges_; }
    qint64 edgeBeside(qint64 timeUs, int direction) const { return kinelens::edgeBeside(edges_, timeUs, direction); }
    double speed() const { return speed_; }
    bool isPlaying() const { return playing_; }
    bool loops() const { return loops_; }

    /// 1, or the power of ten below it at which the clip lasts half a second.
    double watchableSpeed() const;

    void setPlaying(bool playing);
    void setLooping(bool loops);
    void setSpeed(double speed);
    void seek(qint64 timeUs);
    /// To the frame on which something was marked, though another program has rounded its time to a millisecond.
    void seekToMark(qint64 timeUs);
    /// Pauses, and stops at the ends.
    void step(qsizetype frames);

Q_SIGNALS:
    void moved();
    void stateChanged();

private:
    void advance();

    std::vector<std::int64_t> frameTimes_;
    std::vector<std::int64_t> edges_{0};
    std::optional<qint64> awaited_;
    qint64 durationUs_ = 0;
    qint64 exactUs_ = 0;
    qsizetype frame_ = 0;
    double speed_ = 1;
    bool playing_ = false;
    bool loops_ = true;
    QTimer ticks_;
    QElapsedTimer sinceTick_;
};

} // namespace kinelens
