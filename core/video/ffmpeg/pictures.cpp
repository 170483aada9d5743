#include "core/video/ffmpeg/parts.h"
#include "core/video/ffmpeg/tone_map.h"

#include <QTransform>

extern "C" {
#include <libswscale/swscale.h>
}

namespace kinelens::ffmpeg {
namespace {

QImage imageOf(const AVFrame& source, QSize size, QImage::Format format) {
    Frame target(av_frame_alloc());
    target->format = format == QImage::Format_Grayscale8
                         ? AV_PIX_FMT_GRAY8
                         : (format == QImage::Format_RGBX64 ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGB32);
    target->width = size.width();
    target->height = size.height();
    target->color_range = AVCOL_RANGE_JPEG;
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
    std::optional<HdrCurve> hdr;
    if (frame->color_trc == AVCOL_TRC_SMPTE2084) hdr = HdrCurve::Perceptual;
    if (frame->color_trc == AVCOL_TRC_ARIB_STD_B67) hdr = HdrCurve::HybridLogGamma;
    // Other video keeps its curve and primaries, as it does in every data loader.
    frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    frame->color_primaries = AVCOL_PRI_UNSPECIFIED;
    if (sws_test_colorspace(frame->colorspace, 0) == 0)
        frame->colorspace = frame->colorspace == AVCOL_SPC_BT2020_CL ? AVCOL_SPC_BT2020_NCL : AVCOL_SPC_UNSPECIFIED;
    frame->flags &= ~AV_FRAME_FLAG_INTERLACED; // both fields are scaled as one picture
    return [source = std::shared_ptr<const AVFrame>(std::move(frame)), hdr, turnDegrees,
            mirrored](QSize size, QImage::Format format) {
        if (turnDegrees % 180 != 0) size.transpose();
        QImage image = hdr && format == QImage::Format_RGB32
                           ? mapTones(imageOf(*source, size, QImage::Format_RGBX64), *hdr)
                           : imageOf(*source, size, format);
        if (turnDegrees != 0) image = image.transformed(QTransform().rotate(turnDegrees));
        if (mirrored) image.flip(Qt::Horizontal);
        return image;
    };
}

} // namespace kinelens::ffmpeg
