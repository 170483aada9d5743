#pragma once

#include "widgets/charts/accuracy_chart.h"
#include "widgets/charts/confusion_matrix.h"
#include "widgets/common/panel.h"
#include "widgets/state/open_project.h"

namespace kinelens {

class AccuracyPanel : public Panel {
public:
    explicit AccuracyPanel(OpenProject& project);

    AccuracyChart* chart() const { return chart_; }

private:
    AccuracyChart* chart_ = new AccuracyChart;
};

class ConfusionPanel : public Panel {
public:
    explicit ConfusionPanel(OpenProject& project);

    ConfusionMatrix* chart() const { return chart_; }

private:
    ConfusionMatrix* chart_ = new ConfusionMatrix;
};

} // namespace kinelens
