#include "widgets/state/sound_player.h"

#include "core/video/codecs.h"

namespace kinelens {

/// Lives on the Sound lane. It keeps a little sound waiting, and starts anew when the playhead has gone elsewhere.
class SoundPlayer::Output {
public:
    /// With no stream it falls silent.
    void feed(const std::shared_ptr<const Stream>& stream, qint64 timeUs, double speed) {
        if (stream && stream != stream_.lock()) {
            stream_ = stream;
            stop();
            source_.reset();
            source_ = stream->openSound();
        }
        if (stream && source_ && !std::exchange(triedSpeaker_, true)) speaker_ = loadCodecs().openSpeaker();
        if (!stream || !source_ || !speaker_) {
            stop();
            return;
        }
        const qint64 now = timeUs * soundRate / 1'000'000;
        if (std::exchange(speed_, speed) != speed ||
            std::abs(next_ - speaker_->samplesWaiting() - now) > soundRate / 6) {
            speaker_->restart(speed);
            next_ = now;
        }
        if (const qint64 count = soundRate / 2 - speaker_->samplesWaiting(); count > 0)
            speaker_->queue(source_->read(std::exchange(next_, next_ + count), count));
    }

private:
    void stop() {
        if (std::exchange(speed_, 0) > 0) speaker_->restart(1);
    }

    std::weak_ptr<const Stream> stream_;
    std::unique_ptr<SoundSource> source_;
    std::unique_ptr<Speaker> speaker_;
    bool triedSpeaker_ = false;
    qint64 next_ = 0;
    double speed_ = 0; ///< 0 while it is silent.
};

SoundPlayer::SoundPlayer(OpenProject& project, CurrentClip& current, QObject* parent)
    : QObject(parent), project_(project), current_(current), output_(std::make_shared<Output>()) {
    ticks_.setInterval(50);
    connect(&ticks_, &QTimer::timeout, this, &SoundPlayer::feed);
    connect(&current.playhead(), &Playhead::stateChanged, this, [this] {
        ticks_.start();
        feed();
    });
}

void SoundPlayer::feed() {
    if (std::exchange(busy_, true)) return;
    const Playhead& playhead = current_.playhead();
    if (!playhead.isPlaying()) ticks_.stop();
    const bool audible = playhead.isPlaying() && !muted_ && playhead.speed() >= 0.5 && playhead.speed() <= 2 &&
                         !current_.streams().isEmpty();
    const auto stream = audible ? current_.streams().first().stream : nullptr;
    const qint64 timeUs = audible ? current_.streams().first().info.toStreamTime(playhead.exactUs()) : 0;
    // Sound that cannot be played is no reason to interrupt the work.
    project_.jobs().start(
        Lane::Sound, {}, this,
        [output = output_, stream, timeUs, speed = playhead.speed()](JobContext&) {
            output->feed(stream, timeUs, speed);
        },
        [this](const Result<void>&) { busy_ = false; });
}

} // namespace kinelens
