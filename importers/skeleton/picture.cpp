#include "importers/skeleton/writers.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>

namespace kinelens {

QByteArray skeletonPicture(const Stream& stream, const WriteOptions& options) {
    constexpr int side = 640;
    const qsizetype frame = checkedFrame(stream, options.frame.value_or(std::ssize(stream.frameTimes()) / 2));
    const qint64 time = stream.frameTimes()[frame];
    const Skeletons skeletons = dynamic_cast<const SkeletonStream&>(stream).read({.begin = time, .end = time + 1});
    const Bounds bounds = boundsOf(skeletons.points);
    const float scale = 0.85F * side / std::fmax(std::fmax(bounds.size().x(), bounds.size().y()), 1e-6F);
    // The camera looks along z, so x grows to the left.
    const auto place = [&](QVector3D point) {
        return QPointF(side, side) / 2 - scale * (point - bounds.centre()).toPointF();
    };

    QImage image(side, side, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    drawSkeletons(painter, skeletons, place, Qt::darkGray, 3);
    painter.end();
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

} // namespace kinelens
