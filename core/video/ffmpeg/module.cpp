#include "core/video/ffmpeg/parts.h"
#include "core/video/speaker.h"

namespace kinelens {
namespace {

class FfmpegCodecs final : public Codecs {
public:
    FfmpegCodecs() { av_log_set_level(AV_LOG_QUIET); }

    ScannedVideo scan(const QString& path, const std::function<void()>& onPacket) const override {
        return ffmpeg::scan(path, onPacket);
    }

    std::unique_ptr<FrameSource> open(const QString& path, std::shared_ptr<const FrameIndex> index,
                                      int threads) const override {
        return ffmpeg::openFrames(path, std::move(index), threads);
    }

    std::unique_ptr<SoundSource> openSound(const QString& path) const override { return ffmpeg::openSound(path); }
    std::unique_ptr<Speaker> openSpeaker() const override { return openSystemSpeaker(); }

    QByteArray encode(qsizetype frames, double framesPerSecond,
                      const std::function<QImage(qsizetype frame)>& picture) const override {
        return ffmpeg::encode(frames, framesPerSecond, picture);
    }
};

} // namespace
} // namespace kinelens

const kinelens::Codecs* kinelensCodecs() {
    static const kinelens::FfmpegCodecs codecs;
    return &codecs;
}
