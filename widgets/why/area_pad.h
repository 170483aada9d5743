#pragma once

#include "core/streams/mask.h"

#include <QWidget>

namespace kinelens {

/// A small picture of the clip, on which a drag marks an area.
class AreaPad : public QWidget {
    Q_OBJECT

public:
    AreaPad();

    /// A null one hides the pad.
    void setPicture(const QImage& picture);
    void setMask(const Mask& mask);

Q_SIGNALS:
    /// In shares of the picture.
    void marked(QRectF area);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF dragged() const;

    QImage picture_;
    Mask mask_;
    QPointF from_, to_;
};

} // namespace kinelens
