#pragma once

#include "core/runs/evaluation.h"
#include "widgets/charts/chart_widget.h"

namespace kinelens {

/// A bar for each class that has test clips, with its 95% interval, and a mark for a run to compare with.
class AccuracyChart : public ChartWidget {
    Q_OBJECT

public:
    enum class Order : quint8 { WorstFirst, BestFirst, Name, Clips, ClassList };

    using ChartWidget::ChartWidget;

    /// Either can be null. The bars keep their places unless `reorder` is set, so none moves while its clips are
    /// mended.
    void setResults(const Evaluation* evaluation, const Evaluation* comparison, bool reorder);
    void setOrder(Order order);

    /// From the top.
    QStringList classNames() const;
    QRectF rowArea(qsizetype row) const;

    void paint(QPainter& painter) const override;

protected:
    std::optional<Mark> markAt(QPointF position) const override;

private:
    struct Bar {
        QString name;
        Tally tally;
        qsizetype classIndex = 0;
        std::optional<Tally> compared;
        QString takenFor;
    };

    void sortBars();
    void paintBar(QPainter& painter, const Bar& bar, const QRectF& track) const;

    QList<Bar> bars_;
    Order order_ = Order::WorstFirst;
    double overall_ = 0;
};

} // namespace kinelens
