#include "widgets/panels/curves_panel.h"

#include "viz/colours.h"
#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QEvent>

#include <qwt_legend.h>
#include <qwt_plot.h>
#include <qwt_plot_canvas.h>
#include <qwt_plot_curve.h>
#include <qwt_plot_grid.h>
#include <qwt_scale_engine.h>
#include <qwt_scale_widget.h>
#include <qwt_symbol.h>
#include <qwt_text.h>

namespace kinelens {
namespace {

enum class Measure : quint8 { Loss, Accuracy, FeatureLoss };

template <typename Read>
QPolygonF pointsOf(const Curves& curves, const Read& read, double scale = 1) {
    QPolygonF points;
    for (qsizetype epoch = 0; epoch < curves.size(); ++epoch)
        if (const std::optional<double> value = std::invoke(read, curves[epoch]))
            points << QPointF(static_cast<double>(epoch + 1), scale * *value);
    return points;
}

} // namespace

CurvesPanel::CurvesPanel(OpenProject& project)
    : Panel(u"Curves"_s), project_(project), measure_(new QComboBox), plot_(new QwtPlot),
      empty_(quietLabel({}, Wrap::Yes)) {
    measure_->addItems({u"Training loss"_s, u"Accuracy (%)"_s, u"Distance to teacher"_s});
    measure_->setAccessibleName(u"What the curves show"_s);
    measure_->setFocusPolicy(Qt::TabFocus);
    addToTitleBar(measure_);

    auto* canvas = new QwtPlotCanvas;
    canvas->setFrameShape(QFrame::NoFrame);
    canvas->unsetCursor();
    plot_->setCanvas(canvas);
    plot_->insertLegend(new QwtLegend, QwtPlot::TopLegend);
    QwtText title(u"epoch"_s);
    title.setFont(font());
    plot_->setAxisTitle(QwtAxis::XBottom, title);
    for (const auto axis : {QwtAxis::XBottom, QwtAxis::YLeft}) {
        plot_->setAxisFont(axis, font());
        plot_->setAxisMaxMinor(axis, 0);
        plot_->setAxisMaxMajor(axis, 5);
        plot_->axisScaleDraw(axis)->setTickLength(QwtScaleDiv::MajorTick, 3);
        plot_->axisScaleDraw(axis)->enableComponent(QwtAbstractScaleDraw::Backbone, false);
        plot_->axisScaleEngine(axis)->setAttribute(QwtScaleEngine::IncludeReference);
    }
    plot_->setContentsMargins(2, 0, 6, 0);
    plot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    empty_->setAlignment(Qt::AlignCenter);
    for (QWidget* widget : std::initializer_list<QWidget*>{plot_, empty_}) {
        widget->setBackgroundRole(QPalette::Base);
        widget->setAutoFillBackground(true);
        body()->addWidget(widget, 1);
    }

    connect(measure_, &QComboBox::currentIndexChanged, this, &CurvesPanel::redraw);
    connect(&project, &OpenProject::curvesChanged, this, &CurvesPanel::redraw);
    redraw();
}

QMap<QString, qsizetype> CurvesPanel::pointCounts() const {
    QMap<QString, qsizetype> counts;
    for (const QwtPlotItem* item : plot_->itemList(QwtPlotItem::Rtti_PlotCurve))
        counts[item->title().text()] = static_cast<qsizetype>(dynamic_cast<const QwtPlotCurve&>(*item).dataSize());
    return counts;
}

void CurvesPanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) redraw();
    Panel::changeEvent(event);
}

void CurvesPanel::redraw() {
    plot_->detachItems();
    plot_->setCanvasBackground(palette().color(QPalette::Base));
    auto* grid = new QwtPlotGrid;
    grid->setPen(mixed(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.1));
    grid->attach(plot_);

    const auto measure = static_cast<Measure>(measure_->currentIndex());
    qsizetype series = 0;
    for (const StoredRun& run : project_.runs()) {
        const Curves curves = project_.curves().value(run.name());
        if (curves.isEmpty()) continue;
        const QPen pen(seriesColour(series++, themeIsDark()), 2);
        if (measure == Measure::Loss) addCurve(run.name(), pointsOf(curves, &EpochFigures::loss), pen);
        if (measure == Measure::FeatureLoss) addCurve(run.name(), pointsOf(curves, &EpochFigures::featureLoss), pen);
        if (measure != Measure::Accuracy) continue;
        addCurve(run.name() + u", training"_s, pointsOf(curves, &EpochFigures::accuracy, 100), pen);
        addCurve(run.name() + u", validation"_s, pointsOf(curves, &EpochFigures::validationAccuracy, 100),
                 QPen(pen.color(), 2, Qt::DotLine));
    }
    const bool hasCurves = !pointCounts().isEmpty();
    plot_->setVisible(hasCurves);
    empty_->setVisible(!hasCurves);
    const bool isFusion = project_.run() != nullptr && !project_.run()->results->record().parts.isEmpty();
    empty_->setText(isFusion ? u"A fusion has no curves. Each of its parts has, as a run of its own."_s
                             : u"A run's curves grow here while it trains."_s);
    if (series > 0) empty_->setText(u"None of these runs has a teacher."_s);
    plot_->replot();
}

void CurvesPanel::addCurve(const QString& title, const QPolygonF& points, const QPen& pen) {
    if (points.isEmpty()) return;
    auto* curve = new QwtPlotCurve(QwtText(title, QwtText::PlainText));
    curve->setSamples(points);
    curve->setPen(pen);
    curve->setRenderHint(QwtPlotItem::RenderAntialiased);
    curve->setLegendAttribute(QwtPlotCurve::LegendShowLine);
    curve->setLegendIconSize({16, 8});
    if (points.size() == 1) curve->setSymbol(new QwtSymbol(QwtSymbol::Ellipse, pen.color(), pen, {4, 4}));
    curve->attach(plot_);
}

} // namespace kinelens
