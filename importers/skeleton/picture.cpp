#include "importers/skeleton/writers.h"

#include <QBuffer>
#include <QImage>
#include <QPainter>

namespace kinelens {

QByteArray skeletonPicture(const Stream& stream, const WriteOptions& options) {
    constexpr int side = 640;
    constexpr std::array<QRgb, 4> colours{0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7};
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
    painter.setRenderHint(QPainter::Antialiasing);
    for (qsizetype person = 0; person < skeletons.people; ++person) {
        const Pose pose = skeletons.pose(0, person);
        painter.setPen(QPen(Qt::darkGray, 3, Qt::SolidLine, Qt::RoundCap));
        for (const auto [from, to] : skeletons.layout->lines())
            if (isPresent(pose[from] + pose[to])) painter.drawLine(place(pose[from]), place(pose[to]));
        painter.setPen(QPen(QColor(colours.at(person % colours.size())), 10, Qt::SolidLine, Qt::RoundCap));
        for (const QVector3D point : pose)
            if (isPresent(point)) painter.drawPoint(place(point));
    }
    painter.end();
    QBuffer buffer;
    image.save(&buffer, "PNG");
    return buffer.data();
}

} // namespace kinelens
