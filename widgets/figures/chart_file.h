#pragma once

#include "widgets/charts/chart_widget.h"

namespace kinelens {

/// At the chart's own size, as "svg", "pdf" or "png". A PNG has three pixels for each of the screen's.
QByteArray chartAs(const ChartWidget& chart, const QString& format);
/// As the path's suffix says.
void saveChart(const ChartWidget& chart, const QString& path);

/// Asks where, and calls `save`. `filters` are like "SVG (*.svg);;PDF (*.pdf)". A failure shows in a box.
void askToSave(QWidget* parent, const QString& name, const QString& filters,
               const std::function<void(const QString&)>& save);
void askToSave(ChartWidget& chart);

} // namespace kinelens
