#include "core/video/ffmpeg/parts.h"

extern "C" {
#include <libswresample/swresample.h>
}

namespace kinelens::ffmpeg {
namespace {

class Sound final : public SoundSource {
public:
    Sound(Input input, const AVStream& track, qint64 originUs)
        : input_(std::move(input)), track_(track), originUs_(originUs) {
        const AVCodec* codec = avcodec_find_decoder(track.codecpar->codec_id);
        decoder_.reset(avcodec_alloc_context3(codec));
        check(avcodec_parameters_to_context(decoder_.get(), track.codecpar), u"Its sound cannot be decoded"_s);
        decoder_->pkt_timebase = track.time_base;
        check(avcodec_open2(decoder_.get(), codec, nullptr), u"Its sound cannot be decoded"_s);
    }

    std::vector<float> read(qint64 first, qint64 count) override {
        if (first < lastFirst_ || first > lastFirst_ + 2 * soundRate) seek(first);
        lastFirst_ = first;
        while ((!begun_ || end() < first + count) && decodeMore()) {
        }
        const qint64 passed = std::clamp<qint64>(first - start_, 0, end() - start_);
        decoded_.erase(decoded_.begin(), decoded_.begin() + 2 * passed);
        start_ += passed;
        std::vector<float> sound(2 * count);
        if (start_ >= first && start_ < first + count)
            std::copy_n(decoded_.begin(), 2 * (std::min(end(), first + count) - start_),
                        sound.begin() + 2 * (start_ - first));
        return sound;
    }

private:
    qint64 end() const { return start_ + std::ssize(decoded_) / 2; }

    /// To a little before, since a decoder needs some packets to settle.
    void seek(qint64 sample) {
        const qint64 timeUs = originUs_ + av_rescale(sample, 1'000'000, soundRate) - 300'000;
        const std::int64_t time = av_rescale_q(timeUs, {1, 1'000'000}, track_.time_base);
        if (av_seek_frame(input_.get(), track_.index, time, AVSEEK_FLAG_BACKWARD) < 0)
            av_seek_frame(input_.get(), track_.index, time, 0);
        avcodec_flush_buffers(decoder_.get());
        swr_close(resampler_.get());
        decoded_.clear();
        start_ = sample;
        begun_ = false;
    }

    bool decodeMore() {
        const Packet packet(av_packet_alloc());
        if (av_read_frame(input_.get(), packet.get()) < 0) return false;
        if (packet->stream_index == track_.index && avcodec_send_packet(decoder_.get(), packet.get()) == 0)
            for (const Frame frame(av_frame_alloc()); avcodec_receive_frame(decoder_.get(), frame.get()) == 0;)
                keep(*frame);
        return true;
    }

    void keep(AVFrame& frame) {
        if (frame.best_effort_timestamp != AV_NOPTS_VALUE) {
            const qint64 at = av_rescale_q(frame.best_effort_timestamp, track_.time_base, {1, soundRate}) -
                              av_rescale(originUs_, soundRate, 1'000'000);
            if (!begun_) start_ = at;
            // A recording that dropped some sound must stay in step with its pictures.
            if (at > end() + soundRate / 10 && at < end() + 600 * soundRate) decoded_.resize(2 * (at - start_));
        }
        begun_ = true;
        if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
            av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
        const Frame plain(av_frame_alloc());
        av_channel_layout_default(&plain->ch_layout, 2);
        plain->format = AV_SAMPLE_FMT_FLT;
        plain->sample_rate = soundRate;
        if (swr_convert_frame(resampler_.get(), plain.get(), &frame) < 0)
            swr_close(resampler_.get()); // it starts anew with the next frame's form
        else
            decoded_.append_range(
                std::span(reinterpret_cast<const float*>(plain->data[0]), std::size_t{2} * plain->nb_samples));
    }

    Input input_;
    const AVStream& track_;
    qint64 originUs_;
    Coder decoder_;
    std::unique_ptr<SwrContext, Releaser<SwrContext, swr_free>> resampler_{swr_alloc()};
    std::vector<float> decoded_;
    qint64 start_ = 0;
    qint64 lastFirst_ = 0;
    bool begun_ = false;
};

} // namespace

std::unique_ptr<SoundSource> openSound(const QString& path) {
    Input input = openContainer(path);
    const AVStream* sound = nullptr;
    const AVStream* video = nullptr;
    for (AVStream* track : std::span(input->streams, input->nb_streams)) {
        if (video == nullptr && holdsVideo(*track)) video = track;
        if (sound == nullptr && track->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
            avcodec_find_decoder(track->codecpar->codec_id) != nullptr)
            sound = track;
        else
            track->discard = AVDISCARD_ALL;
    }
    if (sound == nullptr || video == nullptr) return nullptr;
    const qint64 originUs =
        video->start_time == AV_NOPTS_VALUE ? 0 : av_rescale_q(video->start_time, video->time_base, {1, 1'000'000});
    return std::make_unique<Sound>(std::move(input), *sound, originUs);
}

} // namespace kinelens::ffmpeg
