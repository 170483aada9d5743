#include "widgets/panels/view_sliders.h"

#include "widgets/common/plain_text.h"

#include <QGridLayout>
#include <QSlider>
#include <QToolButton>

namespace kinelens {
namespace {

QString textOf(const SceneSlider& slider, double value) {
    return slider.title + u' ' +
           (value == 0 ? u"off"_s : QString::number(value, 'g', value < 100 ? 3 : 7) + slider.unit);
}

} // namespace

ViewSliders::ViewSliders(const QList<SceneSlider>& sliders)
    : grid_(new QGridLayout(this)), reset_(new QToolButton(this)) {
    grid_->setContentsMargins(6, 0, 2, 0);
    grid_->setVerticalSpacing(0);
    grid_->setSizeConstraints(QLayout::SetNoConstraint, QLayout::SetFixedSize);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (const SceneSlider& declared : sliders) {
        const Row row{
            .declared = declared, .label = quietLabel(declared.title), .slider = new QSlider(Qt::Horizontal, this)};
        row.label->setParent(this);
        row.label->setFixedWidth(fontMetrics().horizontalAdvance(declared.title + u" 0.000"_s + declared.unit));
        row.slider->setObjectName(declared.key);
        row.slider->setAccessibleName(declared.title);
        row.slider->setToolTip(plainToolTip(declared.help));
        row.slider->setRange(0, static_cast<int>(declared.stops.size()) - 1);
        row.slider->setPageStep(1);
        row.slider->setFocusPolicy(Qt::TabFocus);
        connect(row.slider, &QSlider::valueChanged, this, [this, row](int stop) {
            moved_[row.declared.key] = row.declared.stops[stop];
            row.label->setText(textOf(row.declared, row.declared.stops[stop]));
            reset_->setEnabled(true);
            Q_EMIT changed();
        });
        rows_ << row;
    }
    reset_->setObjectName(u"reset"_s);
    reset_->setText(u"Reset"_s);
    reset_->setToolTip(u"Back to the run's values, or to those that suit the clip"_s);
    reset_->setAutoRaise(true);
    reset_->setEnabled(false);
    connect(reset_, &QToolButton::clicked, this, [this] {
        moved_ = {};
        reset_->setEnabled(false);
        Q_EMIT changed();
    });
    arrange();
}

void ViewSliders::showFor(Overlays overlays) {
    if (overlays_ == overlays) return;
    overlays_ = std::move(overlays);
    arrange();
}

void ViewSliders::showUsed(const QJsonObject& used) {
    for (const Row& row : std::as_const(rows_)) {
        if (!used.contains(row.declared.key) || moved_.contains(row.declared.key)) continue;
        const double value = used[row.declared.key].toDouble();
        const QList<double>& stops = row.declared.stops;
        const QSignalBlocker quiet(row.slider);
        row.slider->setValue(static_cast<int>(
            std::ranges::min_element(stops, {}, [&](double stop) { return std::abs(stop - value); }) - stops.begin()));
        row.label->setText(textOf(row.declared, value));
    }
}

void ViewSliders::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width()) arrange();
}

void ViewSliders::arrange() {
    const int perLine = std::clamp((width() - 50) / (24 * fontMetrics().averageCharWidth()), 1, 4);
    int shown = 0;
    for (const Row& row : std::as_const(rows_)) {
        const bool wanted = row.declared.shownWith == nullptr || overlays_.*row.declared.shownWith;
        for (int part = 0; QWidget* widget : std::array<QWidget*, 2>{row.label, row.slider}) {
            grid_->removeWidget(widget);
            if (wanted) grid_->addWidget(widget, shown / perLine, 2 * (shown % perLine) + part++);
            widget->setVisible(wanted);
        }
        shown += wanted ? 1 : 0;
    }
    grid_->removeWidget(reset_);
    grid_->addWidget(reset_, 0, 8);
}

} // namespace kinelens
