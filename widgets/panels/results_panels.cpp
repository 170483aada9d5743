#include "widgets/panels/results_panels.h"

#include "widgets/common/plain_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollArea>

namespace kinelens {
namespace {

const Evaluation* evaluationOf(const ShownRun* shown) {
    return shown != nullptr ? &shown->evaluation : nullptr;
}

} // namespace

AccuracyPanel::AccuracyPanel(OpenProject& project) : Panel(u"Accuracy by class"_s) {
    auto* order = new QComboBox;
    order->setObjectName(u"order"_s);
    order->setAccessibleName(u"Order of the classes"_s);
    order->setFocusPolicy(Qt::TabFocus);
    // In the order of AccuracyChart::Order.
    order->addItems({u"Worst first"_s, u"Best first"_s, u"By name"_s, u"Most clips first"_s, u"As listed"_s});
    connect(order, &QComboBox::currentIndexChanged, this,
            [this](int index) { chart_->setOrder(static_cast<AccuracyChart::Order>(index)); });
    addToTitleBar(order);

    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidgetResizable(true);
    scroll->setWidget(chart_);
    QLabel* key = quietLabel();
    key->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    body()->addWidget(scroll);
    body()->addWidget(key);

    const auto update = [this, &project, key](bool reorder) {
        chart_->setResults(evaluationOf(project.run()), evaluationOf(project.comparison()), reorder);
        QString text = u"Orange: below average.  Line: 95% interval."_s;
        if (project.comparison() != nullptr) text += u"  ◇ "_s + project.comparison()->run.name();
        key->setText(project.run() != nullptr ? text : QString());
    };
    connect(&project, &OpenProject::shownRunsChanged, this, [update] { update(true); });
    connect(&project, &OpenProject::labelsChanged, this, [update] { update(false); });
}

ConfusionPanel::ConfusionPanel(OpenProject& project) : Panel(u"Confusion"_s) {
    body()->addWidget(chart_, 1);
    connect(&project, &OpenProject::labelsChanged, this,
            [this, &project] { chart_->setResults(evaluationOf(project.run())); });
}

} // namespace kinelens
