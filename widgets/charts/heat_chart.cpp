#include "core/text.h"
#include "widgets/charts/legend.h"
#include "widgets/charts/table_chart.h"

#include <QPainter>

namespace kinelens {
namespace {

/// A cell for each row and column. Names are left out where they would overlap.
class HeatChart final : public TableChart {
public:
    explicit HeatChart(const Table& source) : TableChart(source) {
        std::vector<float> values;
        for (const qsizetype column : plot().y) {
            widestHeading_ = std::max(widestHeading_, fontMetrics().horizontalAdvance(source.columns[column].name));
            for (const Table::Row& row : source.rows)
                if (row.cells.value(column).isValid()) values.push_back(row.cells[column].toFloat());
        }
        legend_ = legendOf(plot().yTitle, attentionScale(values));
    }

    QSize sizeHint() const override {
        const int step = fontMetrics().height() + 2;
        return {std::max(640, 300 + step * static_cast<int>(plot().y.size())),
                widestHeading_ + step * static_cast<int>(table().rows.size() + 4)};
    }

    QRectF rowArea(qsizetype row) const override {
        const double left = namesWidth(table().rows.size(), 0.35) + 10,
                     top = std::min(widestHeading_ + 8.0, 0.3 * height());
        const double step = (height() - top - fontMetrics().height() - 6) / static_cast<double>(table().rows.size());
        return {left, top + static_cast<double>(row) * step, width() - left - 6, step};
    }

    void paint(QPainter& painter) const override {
        const QRectF first = rowArea(0);
        const double step = first.width() / static_cast<double>(plot().y.size()), line = fontMetrics().height();
        painter.setPen(palette().color(QPalette::Text));
        const auto write = [&](const QRectF& area, Qt::Alignment alignment, const QString& text) {
            if (area.height() >= 0.7 * line)
                painter.drawText(area, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip,
                                 fontMetrics().elidedText(text, Qt::ElideRight, qRound(area.width())));
        };
        for (qsizetype row = 0; row < table().rows.size(); ++row) {
            QRectF cell(first.left(), first.top() + static_cast<double>(row) * first.height(), step, first.height());
            write({2, cell.top(), first.left() - 6, cell.height()}, Qt::AlignRight, table().text(row, plot().x));
            for (const qsizetype column : plot().y) {
                if (table().rows[row].cells.value(column).isValid())
                    painter.fillRect(cell.adjusted(0, 0, 0.4, 0.4), legend_.scale.at(valueAt(row, column)));
                cell.translate(step, 0);
            }
        }
        painter.save();
        painter.translate(first.topLeft());
        painter.rotate(-90);
        for (double at = 0; const qsizetype column : plot().y)
            write({3, step * at++, first.top() - 4, step}, Qt::AlignLeft, table().columns[column].name);
        painter.restore();
        paintLegend(painter, {6, height() - line - 2, width() - 12.0, line}, palette(), legend_);
    }

protected:
    std::optional<Mark> markAt(QPointF position) const override {
        const QRectF first = rowArea(0);
        const qsizetype row = qFloor((position.y() - first.top()) / first.height()),
                        column = plot().y.value(qFloor((position.x() - first.left()) / first.width() *
                                                       static_cast<double>(plot().y.size())),
                                                -1);
        if (row < 0 || row >= table().rows.size() || column < 0) return {};
        Mark mark = markOf(row);
        mark.description =
            u"%1, %2: %3"_s.arg(table().text(row, plot().x), table().columns[column].name, table().text(row, column));
        return mark;
    }

private:
    Legend legend_;
    int widestHeading_ = 0;
};

} // namespace

std::unique_ptr<TableChart> makeHeatChart(const Table& table) {
    return std::make_unique<HeatChart>(table);
}

} // namespace kinelens
