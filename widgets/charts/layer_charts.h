#pragma once

#include "core/streams/explanation.h"
#include "widgets/charts/chart_widget.h"

namespace kinelens {

/// A layer's learned graph. Rows pass features to columns.
class GraphMatrix : public ChartWidget {
    Q_OBJECT

public:
    GraphMatrix();

    void setGraph(const Explanation::Graph& graph);
    void paint(QPainter& painter) const override;

protected:
    std::optional<Mark> markAt(QPointF position) const override;

private:
    QRectF gridArea() const;

    Explanation::Graph graph_;
};

/// A layer's weight for each of its channels, side by side.
class ChannelStrip : public ChartWidget {
    Q_OBJECT

public:
    ChannelStrip();

    void setExplanation(const Explanation& explanation);
    void paint(QPainter& painter) const override;

protected:
    std::optional<Mark> markAt(QPointF position) const override;

private:
    QRectF cellArea(qsizetype channel) const;

    QString measure_;
    std::vector<float> weights_;
};

} // namespace kinelens
