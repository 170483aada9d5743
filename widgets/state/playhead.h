#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include <vector>

namespace kinelens {

/// The one clock that every view follows. It keeps real time, and skips frames when drawing is slow.
class Playhead : public QObject {
    Q_OBJECT

public:
    Playhead();

    /// Goes back to the start. Times are on the clip's clock.
    void setClip(std::vector<std::int64_t> frameTimes, qint64 durationUs);

    const std::vector<std::int64_t>& frameTimes() const { return frameTimes_; }
    qint64 durationUs() const { return durationUs_; }
    qsizetype frame() const { return frame_; }
    qint64 timeUs() const { return frameTimes_.empty() ? 0 : frameTimes_[frame_]; }
    bool isPlaying() const { return playing_; }
    bool loops() const { return loops_; }

    /// 1, or the power of ten below it at which the clip lasts half a second.
    double watchableSpeed() const;

    void setPlaying(bool playing);
    void setLooping(bool loops);
    void setSpeed(double speed);
    void seek(qint64 timeUs);
    /// Pauses, and stops at the ends.
    void step(qsizetype frames);

Q_SIGNALS:
    void moved();
    void stateChanged();

private:
    void advance();

    std::vector<std::int64_t> frameTimes_;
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
