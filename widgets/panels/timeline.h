#pragma once

#include "widgets/state/current_clip.h"

#include <QWidget>

namespace kinelens {

/// The clip from start to end: how much moves, the run's attention to each frame, and the playhead. A drag scrubs.
class Timeline : public QWidget {
    Q_OBJECT

public:
    explicit Timeline(CurrentClip& current);

    QRectF attentionArea() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF activityArea() const;
    /// The frame of a stream under a column of pixels.
    qsizetype frameUnder(const OpenStream& stream, double x) const;
    void paintActivity(QPainter& painter, const OpenStream& stream) const;
    void paintAttention(QPainter& painter, QRectF legendArea) const;

    CurrentClip& current_;
};

} // namespace kinelens
