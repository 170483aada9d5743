#pragma once

#include "widgets/annotate/marking.h"
#include "widgets/annotate/time_strips.h"

#include <QAbstractScrollArea>

namespace kinelens {

/// The clip's tiers under a ruler, its streams' activity and its sound, at any zoom.
class TierView : public QAbstractScrollArea {
    Q_OBJECT

public:
    TierView(Editor& editor, Marking& marking);

    const TimeAxis& axis() const { return axis_; }
    /// A factor above 1 zooms in. The time stays under its pixel.
    void zoom(double factor, qint64 aroundUs);
    void pan(double pixels);
    /// Ends always go to frames. With this they also go to near ends, triggers and the playhead.
    void setSnapping(bool snaps) { snaps_ = snaps; }
    /// In the viewport.
    Band bandOfLine(int line) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    enum class Grip : quint8 { None, Scrub, Pan, New, Start, Finish, Whole };

    struct Drag {
        Grip grip = Grip::None;
        QPointF from;
        Interval original;
        std::optional<Interval> moved; ///< Once the pointer has gone far enough to mean it.
        int line = 0;
    };

    int lineHeight() const { return fontMetrics().height() + 7; }
    int stripCount() const;
    int tiersTop() const { return lineHeight() * (1 + stripCount()); }
    int lineAt(double y) const;
    Drag gripAt(QPointF position) const;
    qint64 snapped(qint64 timeUs) const;
    void dragTo(QPointF position);
    void showSpan(double beginUs, double spanUs);
    void followPlayhead();
    void followTier();
    void paintStrips(QPainter& painter) const;
    void paintTiers(QPainter& painter) const;
    void paintName(QPainter& painter, Band band, const QString& name, bool isCurrent) const;

    const OpenProject& project_;
    CurrentClip& current_;
    Marking& marking_;
    TimeAxis axis_;
    Drag drag_;
    Tier revealed_;
    QString fittedClip_;
    bool snaps_ = true;
};

} // namespace kinelens
