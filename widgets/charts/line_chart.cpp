#include "core/text.h"
#include "viz/colours.h"
#include "widgets/charts/table_chart.h"
#include "widgets/common/theme.h"

#include <QPainter>

#include <qwt_scale_engine.h>

namespace kinelens {
namespace {

/// Both axes start at 0.
class LineChart final : public TableChart {
public:
    explicit LineChart(const Table& source)
        : TableChart(source), most_(plot().diagonal ? QPointF(1, 1) : QPointF(1e-9, 1e-9)) {
        for (qsizetype row = 0; row < source.rows.size(); ++row)
            for (const qsizetype column : plot().y)
                most_ = {std::max(most_.x(), valueAt(row, plot().x)), std::max(most_.y(), valueAt(row, column))};
        if (source.columns[plot().y.first()].unit == Table::Unit::Share) most_.setY(1);
    }

    QSize sizeHint() const override { return {520, 380}; }
    QRectF rowArea(qsizetype row) const override {
        return {pointAt(row, plot().y.first()) - QPointF(6, 6), QSizeF(12, 12)};
    }

    void paint(QPainter& painter) const override {
        paintAxes(painter);
        painter.setRenderHint(QPainter::Antialiasing);
        const double line = fontMetrics().height();
        double keyX = 6 + fontMetrics().horizontalAdvance(plot().yTitle + u"    "_s);
        for (qsizetype series = 0; const qsizetype column : plot().y) {
            const QColor colour = seriesColour(series, themeIsDark());
            const QPen pen(colour, 2, std::array{Qt::SolidLine, Qt::DashLine, Qt::DotLine}.at(series++ % 3));
            QPolygonF points;
            painter.setPen(colour);
            painter.setBrush(colour);
            for (qsizetype row = 0; row < table().rows.size(); ++row) {
                painter.drawEllipse(points.emplaceBack(pointAt(row, column)), 2, 2);
                if (plot().low >= 0) painter.drawLine(pointAt(row, plot().low), pointAt(row, plot().low + 1));
            }
            painter.setPen(pen);
            painter.drawPolyline(points);
            if (plot().y.size() == 1) continue;
            painter.drawLine(QLineF(keyX, 2 + line / 2, keyX + 16, 2 + line / 2));
            painter.setPen(palette().color(QPalette::Text));
            painter.drawText(QRectF(keyX + 20, 2, width(), line), table().columns[column].name);
            keyX += 30 + fontMetrics().horizontalAdvance(table().columns[column].name);
        }
    }

protected:
    std::optional<Mark> markAt(QPointF position) const override {
        for (qsizetype row = 0; row < table().rows.size(); ++row)
            if (std::abs(rowArea(row).center().x() - position.x()) < 8) return markOf(row);
        return {};
    }

private:
    QRectF area() const {
        const double line = fontMetrics().height();
        return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance(u"100%"_s) + 12, 1.6 * line + 2, -1.4 * line,
                                       -2 * line - 6);
    }

    QPointF place(double x, double y) const {
        return area().bottomLeft() + QPointF(area().width() * x / most_.x(), -area().height() * y / most_.y());
    }

    QPointF pointAt(qsizetype row, qsizetype column) const {
        return place(valueAt(row, plot().x), valueAt(row, column));
    }

    void paintAxes(QPainter& painter) const {
        const double line = fontMetrics().height();
        const QColor text = palette().color(QPalette::Text), faint = mixed(palette().color(QPalette::Base), text, 0.12);
        const auto tickText = [&](qsizetype column, double value) {
            return table().columns[column].unit == Table::Unit::Share ? QString::number(100 * value) + u'%'
                                                                      : QString::number(value);
        };
        for (const bool across : {true, false})
            for (const double tick : QwtLinearScaleEngine()
                                         .divideScale(0, across ? most_.x() : most_.y(), 5, 0)
                                         .ticks(QwtScaleDiv::MajorTick)) {
                const QLineF rule = across ? QLineF(place(tick, 0), place(tick, most_.y()))
                                           : QLineF(place(0, tick), place(most_.x(), tick));
                painter.setPen(faint);
                painter.drawLine(rule);
                painter.setPen(text);
                painter.drawText(across ? QRectF(rule.x1() - 40, rule.y1() + 2, 80, line)
                                        : QRectF(0, rule.y1() - line / 2, rule.x1() - 4, line),
                                 across ? Qt::AlignHCenter : Qt::AlignRight,
                                 tickText(across ? plot().x : plot().y.first(), tick));
            }
        painter.drawText(QRectF(area().left(), height() - line - 2, area().width(), line), Qt::AlignHCenter,
                         table().columns[plot().x].name);
        painter.drawText(QRectF(6, 2, width(), line), plot().yTitle);
        painter.setPen(QPen(palette().color(QPalette::PlaceholderText), 1, Qt::DashLine));
        if (plot().diagonal) painter.drawLine(place(0, 0), place(1, 1));
    }

    QPointF most_;
};

} // namespace

std::unique_ptr<TableChart> makeLineChart(const Table& table) {
    return std::make_unique<LineChart>(table);
}

} // namespace kinelens
