#include "core/video/ffmpeg/parts.h"

#include <QTemporaryFile>

namespace kinelens::ffmpeg {
namespace {

const QString failure = u"The video cannot be written"_s;

/// MPEG-4 part 2, which every build of FFmpeg can write.
Coder makeEncoder(QSize size, double framesPerSecond) {
    const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_MPEG4);
    Coder encoder(avcodec_alloc_context3(codec));
    encoder->width = size.width();
    encoder->height = size.height();
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->time_base = av_d2q(1 / framesPerSecond, 60'000);
    encoder->gop_size = std::max(1, qRound(framesPerSecond));
    encoder->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    encoder->global_quality = 3 * FF_QP2LAMBDA;
    check(avcodec_open2(encoder.get(), codec, nullptr), failure);
    return encoder;
}

Frame frameOf(const QImage& picture, const AVCodecContext& encoder) {
    QImage image = picture.convertToFormat(QImage::Format_RGB32);
    const Frame source(av_frame_alloc());
    Frame frame(av_frame_alloc());
    source->format = AV_PIX_FMT_RGB32;
    source->width = frame->width = image.width();
    source->height = frame->height = image.height();
    source->data[0] = image.bits();
    source->linesize[0] = static_cast<int>(image.bytesPerLine());
    frame->format = encoder.pix_fmt;
    convert(*source, *frame);
    frame->quality = encoder.global_quality;
    return frame;
}

} // namespace

QByteArray encode(qsizetype frames, double framesPerSecond, const std::function<QImage(qsizetype frame)>& picture) {
    QTemporaryFile file; // MP4's writer goes back to fill in sizes
    if (!file.open()) fail(failure + u": "_s + file.errorString());
    AVFormatContext* made = nullptr;
    check(avformat_alloc_output_context2(&made, nullptr, "mp4", nullptr), failure);
    const std::unique_ptr<AVFormatContext, void (*)(AVFormatContext*)> output(made, [](AVFormatContext* done) {
        avio_closep(&done->pb);
        avformat_free_context(done);
    });
    const Coder encoder = makeEncoder(picture(0).size(), framesPerSecond);
    AVStream* stream = avformat_new_stream(made, nullptr);
    check(avcodec_parameters_from_context(stream->codecpar, encoder.get()), failure);
    check(avio_open(&made->pb, qUtf8Printable(u"file:"_s + file.fileName()), AVIO_FLAG_WRITE), failure);
    check(avformat_write_header(made, nullptr), failure);
    const Packet packet(av_packet_alloc());
    for (qsizetype index = 0; index <= frames; ++index) {
        const Frame frame = index < frames ? frameOf(picture(index), *encoder) : nullptr;
        if (frame) frame->pts = index;
        check(avcodec_send_frame(encoder.get(), frame.get()), failure);
        while (avcodec_receive_packet(encoder.get(), packet.get()) == 0) {
            packet->duration = 1;
            av_packet_rescale_ts(packet.get(), encoder->time_base, stream->time_base);
            check(av_interleaved_write_frame(made, packet.get()), failure);
        }
    }
    check(av_write_trailer(made), failure);
    return file.readAll();
}

} // namespace kinelens::ffmpeg
