#pragma once

#include "widgets/annotate/marking.h"
#include "widgets/annotate/time_axis.h"

#include <QWidget>

namespace kinelens {

/// The clip from start to end: how much moves, its triggers and intervals, the run's attention to each frame and its
/// scores there, and the playhead. A drag scrubs.
class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(const OpenProject& project, CurrentClip& current, const Marking& marking);

    QRectF attentionArea() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF stripsArea() const;
    /// The frame of a stream under a column of pixels.
    qsizetype frameUnder(const OpenStream& stream, double x) const;
    /// Those of the current tier.
    void paintIntervals(QPainter& painter, const TimeAxis& axis) const;
    void paintScores(QPainter& painter, const OpenStream& stream) const;
    void paintAttention(QPainter& painter, QRectF legendArea) const;

    const OpenProject& project_;
    CurrentClip& current_;
    const Marking& marking_;
    bool hasScores_ = false;
};

} // namespace kinelens
