#pragma once

#include "widgets/state/current_clip.h"

#include <QWidget>

namespace kinelens {

/// The clip from start to end: how much moves, its triggers and intervals, the run's attention to each frame and its
/// scores there, and the playhead. A drag scrubs.
class Timeline : public QWidget {
    Q_OBJECT

public:
    Timeline(const OpenProject& project, CurrentClip& current);

    QRectF attentionArea() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF stripsArea() const;
    /// The frame of a stream under a column of pixels.
    qsizetype frameUnder(const OpenStream& stream, double x) const;
    double placeOf(qint64 clipUs) const;
    /// Returns the highest.
    float paintActivity(QPainter& painter, const OpenStream& stream) const;
    void paintMarks(QPainter& painter) const;
    void paintIntervals(QPainter& painter) const;
    void paintScores(QPainter& painter, const OpenStream& stream) const;
    void paintAttention(QPainter& painter, QRectF legendArea) const;

    const OpenProject& project_;
    CurrentClip& current_;
    bool hasScores_ = false;
};

} // namespace kinelens
