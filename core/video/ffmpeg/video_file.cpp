#include "core/video/ffmpeg/video_file.h"

#include "core/video/ffmpeg/parts.h"

namespace kinelens::ffmpeg {

VideoFile::VideoFile(QString path, int threads) : path_(std::move(path)) {
    openInput();
    const AVCodecParameters& parameters = *stream_->codecpar;
    if (std::max(parameters.width, parameters.height) > longestPictureSide)
        fail(u"Its picture is longer than %1 pixels, the limit."_s.arg(longestPictureSide));
    const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
    if (codec == nullptr) fail(u"There is no decoder for its codec, %1."_s.arg(avcodec_get_name(parameters.codec_id)));
    decoder_.reset(avcodec_alloc_context3(codec));
    check(avcodec_parameters_to_context(decoder_.get(), &parameters), u"It cannot be decoded"_s);
    decoder_->pkt_timebase = stream_->time_base;
    decoder_->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
    decoder_->thread_count = threads;
    check(avcodec_open2(decoder_.get(), codec, nullptr), u"It cannot be decoded"_s);
}

Input openContainer(const QString& path) {
    // Playlists are left out, since they would make FFmpeg open whatever files they name.
    AVDictionary* options = nullptr;
    av_dict_set(&options, "format_whitelist",
                "mov,avi,matroska,mpegts,mpeg,mpegvideo,asf,flv,ogg,gif,mxf,dv,h264,hevc,"
                "m4v,ivf,yuv4mpegpipe",
                0);
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    AVFormatContext* opened = nullptr;
    const int status = avformat_open_input(&opened, qUtf8Printable(u"file:"_s + path), nullptr, &options);
    av_dict_free(&options);
    check(status, u"It is damaged, or no video"_s);
    Input input(opened);
    check(avformat_find_stream_info(opened, nullptr), u"It is damaged"_s);
    return input;
}

bool holdsVideo(const AVStream& track) {
    return track.codecpar->codec_type == AVMEDIA_TYPE_VIDEO && (track.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
}

void VideoFile::openInput() {
    input_ = openContainer(path_);
    // The first, as other readers take it. FFmpeg's own choice goes by guesses that could change.
    stream_ = nullptr;
    videoTracks_ = 0;
    for (AVStream* track : std::span(input_->streams, input_->nb_streams)) {
        if (holdsVideo(*track) && videoTracks_++ == 0)
            stream_ = track;
        else
            track->discard = AVDISCARD_ALL;
    }
    if (stream_ == nullptr) fail(u"It has no video track."_s);
}

const AVPacket* VideoFile::nextPacket() {
    if (std::exchange(packetIsUnread_, false)) return packet_.get();
    do {
        av_packet_unref(packet_.get());
        if (av_read_frame(input_.get(), packet_.get()) < 0) return nullptr;
    } while (packet_->stream_index != stream_->index || packet_->size == 0);
    ++packetNumber_;
    return packet_.get();
}

Frame VideoFile::nextFrame(const std::function<void(const AVPacket&)>& onPacket) {
    Frame frame(av_frame_alloc());
    // A damaged packet gives an error and no frame, and those after it may still be whole.
    constexpr int mostErrorsAtTheEnd = 64;
    for (int callsAtTheEnd = 0; callsAtTheEnd < mostErrorsAtTheEnd;) {
        const int status = avcodec_receive_frame(decoder_.get(), frame.get());
        if (status == 0) return frame;
        if (status == AVERROR_EOF) break;
        const AVPacket* packet = nextPacket();
        if (packet == nullptr) {
            ++callsAtTheEnd;
            avcodec_send_packet(decoder_.get(), nullptr);
            continue;
        }
        packet_->opaque = reinterpret_cast<void*>(packetNumber_); // NOLINT(performance-no-int-to-ptr)
        packetIsUnread_ = avcodec_send_packet(decoder_.get(), packet) == AVERROR(EAGAIN);
        if (onPacket && !packetIsUnread_) onPacket(*packet);
    }
    return nullptr;
}

bool VideoFile::seek(const FrameIndex::Entry& entry, const FrameIndex::Entry& near) {
    const bool byPosition = near.timestamp == AV_NOPTS_VALUE || (input_->iformat->flags & AVFMT_TS_DISCONT) != 0;
    packetIsUnread_ = false;
    if (av_seek_frame(input_.get(), stream_->index, byPosition ? near.position : near.timestamp,
                      byPosition ? AVSEEK_FLAG_BYTE : AVSEEK_FLAG_BACKWARD) < 0)
        return false;
    const AVPacket* packet = nextPacket();
    while (packet != nullptr && packet->pos < entry.position)
        packet = nextPacket();
    if (packet == nullptr || packet->pos != entry.position) return false;
    startDecodingAt(entry.packet);
    return true;
}

void VideoFile::rewindTo(std::int64_t packet) {
    openInput();
    packetIsUnread_ = false;
    for (std::int64_t number = 0; number <= packet; ++number)
        if (nextPacket() == nullptr) fail(u"It ends sooner than it did when it was imported."_s);
    startDecodingAt(packet);
}

void VideoFile::startDecodingAt(std::int64_t packet) {
    avcodec_flush_buffers(decoder_.get());
    packetNumber_ = packet;
    packetIsUnread_ = true;
}

} // namespace kinelens::ffmpeg
