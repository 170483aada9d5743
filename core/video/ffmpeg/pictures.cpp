#include "core/video/ffmpeg/parts.h"

#include <QTransform>

extern "C" {
#include <libswscale/swscale.h>
}

namespace kinelens::ffmpeg {
namespace {

QImage imageOf(const AVFrame& source, QSize size, QImage::Format format) {
    Frame target(av_frame_alloc());
    target->format = format == QImage::Format_Grayscale8 ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB32;
    target->width = size.width();
    target->height = size.height();
    target->color_range = AVCOL_RANGE_JPEG;
    // High dynamic range is mapped to a screen's. Other video keeps its values, as it does in every data loader.
    const bool isHdr = source.color_trc == AVCOL_TRC_SMPTE2084 || source.color_trc == AVCOL_TRC_ARIB_STD_B67;
    const bool mapsTones = isHdr && format != QImage::Format_Grayscale8;
    target->color_trc = mapsTones ? AVCOL_TRC_BT709 : source.color_trc;
    target->color_primaries = mapsTones ? AVCOL_PRI_BT709 : source.color_primaries;
    convert(source, *target);
    AVFrame* kept = target.release();
    return {kept->data[0], kept->width,
            kept->height,  kept->linesize[0],
            format,        [](void* frame) { const Frame release(static_cast<AVFrame*>(frame)); },
            kept};
}

} // namespace

void convert(const AVFrame& source, AVFrame& target) {
    // Setting one up costs more than a small picture does, so each thread keeps one for each format that it makes.
    thread_local std::map<int, std::unique_ptr<SwsContext, Releaser<SwsContext, sws_free_context>>> scalers;
    auto& scaler = scalers[target.format];
    if (!scaler) {
        scaler.reset(sws_alloc_context());
        scaler->flags = SWS_BICUBIC;
    }
    check(sws_scale_frame(scaler.get(), &target, &source), u"A frame cannot be converted"_s);
}

Picture pictureOf(Frame frame, int turnDegrees, bool mirrored) {
    frame->flags &= ~AV_FRAME_FLAG_INTERLACED; // both fields are scaled as one picture
    return [source = std::shared_ptr<const AVFrame>(std::move(frame)), turnDegrees, mirrored](QSize size,
                                                                                              QImage::Format format) {
        QImage image = imageOf(*source, turnDegrees % 180 == 0 ? size : size.transposed(), format);
        if (turnDegrees != 0) image = image.transformed(QTransform().rotate(turnDegrees));
        if (mirrored) image.flip(Qt::Horizontal);
        return image;
    };
}

} // namespace kinelens::ffmpeg
