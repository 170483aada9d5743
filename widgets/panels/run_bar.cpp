#include "widgets/panels/run_bar.h"

#include "widgets/common/plain_text.h"

#include <QAbstractItemView>
#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QPainter>
#include <QToolButton>

namespace kinelens {

namespace {

/// One line, which ends in an ellipsis where there is no room.
class ElidedLabel : public QLabel {
public:
    ElidedLabel() {
        setTextFormat(Qt::PlainText);
        setForegroundRole(QPalette::PlaceholderText);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter(this).drawText(rect(), Qt::AlignVCenter, fontMetrics().elidedText(text(), Qt::ElideRight, width()));
    }
};

} // namespace

RunBar::RunBar(OpenProject& project, const QList<QAction*>& buttons)
    : project_(project), run_(new QComboBox), comparison_(new QComboBox), accuracy_(headingLabel()),
      caveats_(new ElidedLabel) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 3, 6, 3);
    for (QAction* action : buttons) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setMinimumWidth(72);
        layout->addWidget(button);
    }
    for (const auto& [title, box] : {std::pair(u"Run"_s, run_), std::pair(u"vs"_s, comparison_)}) {
        box->setObjectName(title.toLower());
        box->setFocusPolicy(Qt::TabFocus);
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);

        layout->addSpacing(8);
        layout->addWidget(plainLabel(title));
        layout->addWidget(box);
        connect(box, &QComboBox::activated, this,
                [this] { project_.showRuns(run_->currentData().toString(), comparison_->currentData().toString()); });
    }
    accuracy_->setObjectName(u"accuracy"_s);
    caveats_->setObjectName(u"caveats"_s);
    auto* figures = new QVBoxLayout;
    figures->setSpacing(0);
    for (QLabel* label : {accuracy_, caveats_}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        figures->addWidget(label);
    }
    layout->addSpacing(10);
    layout->addLayout(figures, 1);

    connect(&project, &OpenProject::runsChanged, this, &RunBar::listRuns);
    connect(&project, &OpenProject::shownRunsChanged, this, &RunBar::listRuns);
    connect(&project, &OpenProject::labelsChanged, this, &RunBar::showAccuracy);
    listRuns();
}

void RunBar::listRuns() {
    const QStringList names = project_.runNames(RunState::Finished);
    for (const auto& [box, shown] : {std::pair(run_, project_.run()), std::pair(comparison_, project_.comparison())}) {
        box->clear();
        box->addItem(u"none"_s);
        for (const QString& name : names)
            box->addItem(name, name);
        box->setCurrentIndex(shown != nullptr ? box->findData(shown->run.name()) : 0);
        box->setMinimumContentsLength(std::clamp(static_cast<int>(box->currentText().size()), 10, 32));
        box->updateGeometry();
        box->setToolTip(shown != nullptr
                            ? plainToolTip(shown->run.name() + u": "_s + shown->results->record().describe())
                            : QString());
        box->setEnabled(!names.isEmpty() && !project_.isBlind());
        box->view()->setMinimumWidth(std::min(box->view()->sizeHintForColumn(0) + 30, 600));
    }
}

void RunBar::showAccuracy() {
    QString accuracy;
    QStringList caveats;
    if (const ShownRun* shown = project_.run()) {
        accuracy = u"Test accuracy "_s + shown->evaluation.overall.describe();
        if (const ShownRun* other = project_.comparison()) {
            const Tally& tally = other->evaluation.overall;
            accuracy += u"   vs "_s + percent(tally.accuracy()) + u" (%1 of %2)"_s.arg(tally.correct).arg(tally.clips);
        }
        if (shown->evaluation.relabelled > 0) caveats << shown->evaluation.describeRelabelling() + u'.';
        caveats << shown->results->record().notes;
        if (caveats.isEmpty()) caveats << shown->results->record().describe();
    }
    accuracy_->setText(project_.isBlind() ? u"Blind mode: predictions and proposals are hidden"_s : accuracy);
    caveats_->setText(caveats.join(u"  "));
    caveats_->setToolTip(plainToolTip(caveats.join(u'\n')));
}

} // namespace kinelens
