#pragma once

#include "core/runs/evaluation.h"
#include "widgets/charts/chart_widget.h"

namespace kinelens {

/// Rows are true classes and columns predictions. With many classes the wheel zooms and a drag pans, under headers
/// that stay in place.
class ConfusionMatrix : public ChartWidget {
    Q_OBJECT

public:
    using ChartWidget::ChartWidget;

    /// Null empties it. Classes with neither test clips nor predictions are left out.
    void setResults(const Evaluation* evaluation);

    const QStringList& classNames() const { return names_; }
    QRectF cellArea(qsizetype row, qsizetype column) const;

    void paint(QPainter& painter) const override;

protected:
    std::optional<Mark> markAt(QPointF position) const override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    bool hasRoomForColumnNames() const;
    QRectF gridArea() const;
    QSizeF cellSize() const;
    void setOffset(QPointF offset);
    void paintCells(QPainter& painter) const;
    void paintHeaders(QPainter& painter) const;
    void paintLegends(QPainter& painter) const;

    QStringList names_;
    QList<QList<qint64>> counts_;
    QList<qint64> rowTotals_;
    bool namesAreShort_ = false;
    int widestName_ = 0;
    double zoom_ = 1;
    QPointF offset_; ///< Of the view within the zoomed grid.
    QPointF lastMouse_;
};

} // namespace kinelens
