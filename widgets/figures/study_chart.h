#pragma once

#include "actions/findings/study.h"
#include "widgets/charts/chart_widget.h"

namespace kinelens {

/// The chart of a finding's table, at a size that suits it. Null if it has none.
std::unique_ptr<ChartWidget> chartOf(const QString& findingName, const Table& table, const Evaluation& evaluation);

/// Of the study's selected clips.
Evaluation evaluate(const Study& study);

} // namespace kinelens
