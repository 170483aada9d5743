#include "widgets/why/area_pad.h"

#include <QMouseEvent>
#include <QPainter>

namespace kinelens {

AreaPad::AreaPad() {
    setAccessibleName(u"Area to hide"_s);
    setToolTip(u"Drag to hide an area"_s);
    setCursor(Qt::CrossCursor);
    hide();
}

void AreaPad::setPicture(const QImage& picture) {
    picture_ = picture;
    setFixedSize(picture.size());
    setVisible(!picture.isNull());
    update();
}

void AreaPad::setMask(const Mask& mask) {
    mask_ = mask;
    update();
}

QRectF AreaPad::dragged() const {
    return QTransform::fromScale(1.0 / width(), 1.0 / height()).mapRect(QRectF(from_, to_).normalized() & rect());
}

void AreaPad::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.drawImage(0, 0, picture_);
    painter.scale(width(), height());
    for (const Hidden& hidden : mask_.items + QList{Hidden{.area = dragged()}})
        painter.fillRect(hidden.area, QColor(128, 128, 128, 200));
}

void AreaPad::mousePressEvent(QMouseEvent* event) {
    from_ = to_ = event->position();
}

void AreaPad::mouseMoveEvent(QMouseEvent* event) {
    to_ = event->position();
    update();
}

void AreaPad::mouseReleaseEvent(QMouseEvent* event) {
    to_ = event->position();
    const QRectF area = dragged();
    to_ = from_;
    if (std::min(area.width(), area.height()) > 0.02) Q_EMIT marked(area);
    update();
}

} // namespace kinelens
