#pragma once

#include "widgets/common/panel.h"
#include "widgets/state/open_project.h"

class QComboBox;
class QLabel;
class QwtPlot;

namespace kinelens {

/// Loss or accuracy by epoch, for the runs in view and those that are training.
class CurvesPanel : public Panel {
    Q_OBJECT

public:
    explicit CurvesPanel(OpenProject& project);

    /// How many points each curve shows, by its name in the legend.
    QMap<QString, qsizetype> pointCounts() const;

protected:
    void changeEvent(QEvent* event) override;

private:
    void redraw();
    void addCurve(const QString& title, const QPolygonF& points, const QPen& pen);

    OpenProject& project_;
    QComboBox* measure_;
    QwtPlot* plot_;
    QLabel* empty_;
};

} // namespace kinelens
