#include "models/video/shot_reader.h"

#include "core/parallel.h"

#include <QPainter>

namespace kinelens {
namespace {

void paintFrame(const Picture& picture, PictureCrop crop, QImage& image) {
    // The whole frame is scaled so that the crop comes out at its size, which resamples it only once.
    const QSize whole(qRound(image.width() / crop.area.width()), qRound(image.height() / crop.area.height()));
    const QImage frame = picture(whole, QImage::Format_RGB32);
    const int left = std::clamp(qRound(crop.area.left() * whole.width()), 0, whole.width() - image.width());
    const int top = std::clamp(qRound(crop.area.top() * whole.height()), 0, whole.height() - image.height());
    for (int y = 0; y < image.height(); ++y) {
        const auto* from = reinterpret_cast<const QRgb*>(frame.constScanLine(top + y)) + left;
        uchar* to = image.scanLine(y);
        for (int x = 0; x < image.width(); ++x) {
            const QRgb pixel = from[crop.mirrored ? image.width() - 1 - x : x];
            *to++ = qRed(pixel);
            *to++ = qGreen(pixel);
            *to++ = qBlue(pixel);
        }
    }
}

void paintHands(const Picture& picture, QSize shape, const Tiles& tiles, bool mirrored, QImage& image) {
    // The frame is made no larger than the closest tile needs.
    const double side = image.width() / 2.0;
    double scale = 0;
    for (const QRectF& tile : tiles)
        if (!tile.isEmpty()) scale = std::max(scale, side / (tile.width() * shape.width()));
    const QImage frame = picture((shape * std::min(scale, 1.0)).expandedTo({1, 1}), QImage::Format_RGB32);
    QImage painted(image.size(), QImage::Format_RGB32);
    painted.fill(meanColour);
    QPainter painter(&painted);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    for (std::size_t index = 0; index < tiles.size(); ++index)
        if (!tiles.at(index).isEmpty())
            painter.drawImage(QRectF(index % 2 == 0 ? 0 : side, index < 2 ? 0 : side, side, side), frame,
                              QTransform::fromScale(frame.width(), frame.height()).mapRect(tiles.at(index)));
    painter.end();
    paintFrame([&](QSize, QImage::Format) { return painted; }, {.mirrored = mirrored}, image);
}

} // namespace

ShotReader::ShotReader(const Stream& stream, bool ofFlow)
    : flow_(ofFlow ? flowOf(stream) : nullptr), hands_(stream.shareAs<HandsStream>()),
      source_(ofFlow ? flow_ : stream.shared_from_this()) {
    if (hands_) source_ = hands_->video();
}

std::vector<qsizetype> ShotReader::usableFrames() const {
    return steadyFrames(frameTimes(), flow_ ? flow_->clockRate() : 1);
}

QSize ShotReader::shape() const {
    if (hands_) return {1, 1};
    return flow_ ? flow_->size() : source_->shareAs<VideoStream>()->shape();
}

Array ShotReader::read(std::span<const Shot> shots, int side, const JobContext& job) {
    if (!flow_ && !frames_) frames_ = source_->shareAs<VideoStream>()->openFrames();
    // Frames come one after another, and are then cut on every core.
    std::vector<std::function<void(QImage&)>> painters;
    for (const Shot& shot : shots) {
        job.stopIfCancelled();
        if (flow_)
            painters.emplace_back([flow = flow_->at(shot.frame, job), scale = flow_->toStandard(shot.frame),
                                   crop = shot.crop](QImage& image) { paintFlowImage(flow, scale, crop, image); });
        else if (hands_)
            painters.emplace_back(std::bind_front(paintHands, frames_->at(shot.frame), hands_->video()->shape(),
                                                  hands_->tilesOf(shot), shot.crop.mirrored));
        else
            painters.emplace_back(std::bind_front(paintFrame, frames_->at(shot.frame), shot.crop));
    }
    Array pictures = Array::filled<std::uint8_t>({std::ssize(shots), side, side, 3});
    parallelFor(std::ssize(shots), [&](qsizetype index) {
        QImage image(pictures.row<std::uint8_t>(index).data(), side, side, qsizetype{3} * side, QImage::Format_RGB888);
        painters[index](image);
    });
    return pictures;
}

} // namespace kinelens
