#pragma once

#include "core/runs/table.h"
#include "widgets/charts/chart_widget.h"

namespace kinelens {

/// Draws a table as its plot says.
class TableChart : public ChartWidget {
public:
    /// Null for a table that has no plot, or no rows.
    static std::unique_ptr<TableChart> of(const Table& table);

    explicit TableChart(Table table);

    /// Where a row's bar, point or line of cells is.
    virtual QRectF rowArea(qsizetype row) const = 0;

protected:
    const Table& table() const { return table_; }
    const Table::Plot& plot() const { return table_.plot; }
    double valueAt(qsizetype row, qsizetype column) const { return table_.rows[row].cells.value(column).toDouble(); }
    /// The width of the first column's widest text, within a share of the chart's.
    double namesWidth(qsizetype rows, double mostShare) const;
    Mark markOf(qsizetype row) const;

private:
    Table table_;
};

std::unique_ptr<TableChart> makeBarChart(const Table& table);
std::unique_ptr<TableChart> makeHeatChart(const Table& table);
std::unique_ptr<TableChart> makeLineChart(const Table& table);
std::unique_ptr<TableChart> makePointChart(const Table& table);

} // namespace kinelens
