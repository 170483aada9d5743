#include "widgets/charts/table_chart.h"

#include "core/text.h"

namespace kinelens {

std::unique_ptr<TableChart> TableChart::of(const Table& table) {
    using enum Table::Plot::Kind;
    switch (table.rows.isEmpty() ? None : table.plot.kind) {
    case Bars:
        return makeBarChart(table);
    case Heat:
        return makeHeatChart(table);
    case Lines:
        return makeLineChart(table);
    case Points:
        return makePointChart(table);
    default:
        return nullptr;
    }
}

TableChart::TableChart(Table table) : table_(std::move(table)) {
    setAccessibleName(table_.title);
}

double TableChart::namesWidth(qsizetype rows, double mostShare) const {
    double widest = 0;
    for (qsizetype row = 0; row < rows; ++row)
        widest = std::max<double>(widest, fontMetrics().horizontalAdvance(table_.text(row, plot().x)) + 2);
    return std::min(widest, mostShare * width());
}

ChartWidget::Mark TableChart::markOf(qsizetype row) const {
    QStringList lines;
    for (qsizetype column = 0; column < std::min<qsizetype>(table_.columns.size(), 9); ++column)
        lines << table_.columns[column].name + u": "_s + table_.text(row, column);
    return {rowArea(row), lines.join(u'\n'), table_.rows[row].query, table_.rows[row].clips};
}

} // namespace kinelens
