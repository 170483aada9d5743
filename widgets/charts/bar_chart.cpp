#include "core/text.h"
#include "viz/colours.h"
#include "widgets/charts/table_chart.h"
#include "widgets/common/theme.h"

#include <QPainter>

namespace kinelens {
namespace {

/// The first rows, as many as fit.
class BarChart final : public TableChart {
public:
    using TableChart::TableChart;

    QSize sizeHint() const override {
        return {640, (static_cast<int>(std::min<qsizetype>(table().rows.size(), 20)) + 1) * (line() + 6)};
    }

    QRectF rowArea(qsizetype row) const override {
        const double step = std::min(2.0 * line(), (height() - line() - 4.0) / static_cast<double>(shown()));
        return {0, line() + 2 + static_cast<double>(row) * step, static_cast<double>(width()), step};
    }

    void paint(QPainter& painter) const override {
        const qsizetype value = plot().y.first();
        double least = 0, most = 1e-9;
        for (qsizetype row = 0; row < shown(); ++row) {
            least = std::min(least, valueAt(row, value));
            most = std::max({most, valueAt(row, value), plot().low < 0 ? 0 : valueAt(row, plot().low + 1)});
        }
        const double names = namesWidth(shown(), 0.55), left = names + 12;
        const double length = width() - left - 12 - fontMetrics().horizontalAdvance(u"-100.0%"_s);
        const auto xOf = [&](double at) { return left + length * (at - least) / (most - least); };
        QString heading = table().columns[value].name + (plot().low < 0 ? QString() : u", with its 95% interval"_s);
        if (shown() < table().rows.size()) heading += u" (%1 of %2)"_s.arg(shown()).arg(table().rows.size());
        painter.setPen(palette().color(QPalette::PlaceholderText));
        painter.drawText(QRectF(6, 1, width() - 12, line()), Qt::AlignRight, heading);
        painter.setPen(palette().color(QPalette::Text));
        for (qsizetype row = 0; row < shown(); ++row) {
            const QRectF area = rowArea(row).adjusted(6, 0, -6, 0);
            const double at = valueAt(row, value), inset = 0.17 * area.height(), middle = area.center().y();
            painter.drawText(QRectF(area.topLeft(), QSizeF(names, area.height())), Qt::AlignRight | Qt::AlignVCenter,
                             fontMetrics().elidedText(table().text(row, plot().x), Qt::ElideMiddle, qRound(names)));
            painter.drawText(area, Qt::AlignRight | Qt::AlignVCenter, table().text(row, value));
            painter.fillRect(
                QRectF(QPointF(xOf(0), area.top() + inset), QPointF(xOf(at), area.bottom() - inset)).normalized(),
                mixed(palette().color(QPalette::Base), at < 0 ? wrongColour() : rightColour(), 0.8));
            if (plot().low < 0) continue;
            const double low = xOf(valueAt(row, plot().low)), high = xOf(valueAt(row, plot().low + 1));
            painter.drawLines({QLineF(low, middle, high, middle), QLineF(low, middle - 2, low, middle + 2),
                               QLineF(high, middle - 2, high, middle + 2)});
        }
    }

protected:
    std::optional<Mark> markAt(QPointF position) const override {
        for (qsizetype row = 0; row < shown(); ++row)
            if (rowArea(row).contains(position)) return markOf(row);
        return {};
    }

private:
    int line() const { return fontMetrics().height(); }
    qsizetype shown() const {
        return std::clamp<qsizetype>((height() - line() - 4) / (line() + 2), 1, table().rows.size());
    }
};

} // namespace

std::unique_ptr<TableChart> makeBarChart(const Table& table) {
    return std::make_unique<BarChart>(table);
}

} // namespace kinelens
