#include "widgets/figures/study_chart.h"

#include "widgets/charts/confusion_matrix.h"
#include "widgets/charts/table_chart.h"

namespace kinelens {

std::unique_ptr<ChartWidget> chartOf(const QString& findingName, const Table& table, const Evaluation& evaluation) {
    if (findingName == u"confusion") {
        auto matrix = std::make_unique<ConfusionMatrix>();
        const int side = 300 + std::max(260, 17 * static_cast<int>(table.rows.size()));
        matrix->resize(side, side);
        matrix->setResults(&evaluation);
        return matrix;
    }
    std::unique_ptr<ChartWidget> chart = TableChart::of(table);
    if (!chart) return chart;
    QSize size = chart->sizeHint();
    if (findingName == u"classes" || findingName == u"compare")
        size.setHeight(static_cast<int>(table.rows.size() + 2) * (chart->fontMetrics().height() + 4));
    chart->resize(size);
    return chart;
}

Evaluation evaluate(const Study& study) {
    QList<Clip> clips;
    for (const Clip* clip : study.selected)
        clips << *clip;
    return evaluateSamples(study.catalog.with(clips), study.results);
}

} // namespace kinelens
