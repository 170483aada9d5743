#pragma once

#include "core/skeleton/track_report.h"
#include "widgets/annotate/time_axis.h"
#include "widgets/state/current_clip.h"

#include <QWidget>

namespace kinelens {

/// A row for each person of a skeleton, with the frames that they are in. A click chooses a person, with Ctrl a second
/// one, and a drag chooses frames.
class TrackRows : public QWidget {
    Q_OBJECT

public:
    explicit TrackRows(CurrentClip& current);

    /// With `isNew`, what was chosen is forgotten.
    void setTracks(const OpenStream& stream, TrackReport report, bool isNew);
    const OpenStream& stream() const { return stream_; }
    const TrackReport& report() const { return report_; }

    /// -1 for none.
    qsizetype person() const { return person_; }
    /// The second one chosen, or else the only other.
    qsizetype other() const;
    const std::optional<RowRange>& span() const { return span_; }
    qint64 frameAtPlayhead() const;
    void seekTo(qint64 frame);
    QPoint pointOf(qsizetype person, qint64 frame) const;

Q_SIGNALS:
    void chosen();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    TimeAxis axis() const;
    int rowHeight() const { return fontMetrics().height() + 8; }
    QRectF placeOf(RowRange frames, qsizetype row) const;
    qint64 frameUnder(double x) const;
    void choose(qsizetype row, bool asSecond);

    CurrentClip& current_;
    OpenStream stream_;
    TrackReport report_;
    std::vector<qsizetype> rows_; ///< The people who are in any frame.
    qsizetype person_ = -1;
    qsizetype other_ = -1;
    std::optional<RowRange> span_;
    double pressedAt_ = 0;
};

} // namespace kinelens
