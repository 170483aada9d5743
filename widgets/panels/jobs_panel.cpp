#include "widgets/panels/jobs_panel.h"

#include "widgets/common/plain_text.h"
#include "widgets/dialogs/resume_dialog.h"

#include <QBoxLayout>
#include <QMenu>
#include <QProgressBar>
#include <QScrollArea>
#include <QToolButton>

namespace kinelens {
namespace {

QString describe(const Job::Status& status) {
    switch (status.state) {
    case Job::State::Waiting:
        return u"Waiting"_s;
    case Job::State::Finished:
        return u"Done"_s;
    case Job::State::Cancelled:
        return u"Cancelled"_s;
    case Job::State::Failed:
        return u"Failed: "_s + status.error;
    default:
        break;
    }
    QString text = status.progress.detail.isEmpty() ? status.progress.stage : status.progress.detail;
    if (status.secondsLeft) text += u", %1 left"_s.arg(duration(*status.secondsLeft));
    return text;
}

/// A title with a button beside it.
QToolButton* addTitleLine(QVBoxLayout* layout, const QString& title, const QString& buttonText) {
    auto* button = new QToolButton;
    button->setText(buttonText);
    button->setObjectName(buttonText.toLower());
    QLabel* label = plainLabel(title);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* line = new QHBoxLayout;
    line->addWidget(label, 1);
    line->addWidget(button);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(line);
    return button;
}

class JobRow : public QWidget {
public:
    explicit JobRow(std::shared_ptr<Job> job) : job_(std::move(job)) {
        auto* layout = new QVBoxLayout(this);
        cancel_ = addTitleLine(layout, job_->title(), u"Cancel"_s);
        layout->addWidget(bar_);
        layout->addWidget(status_);
        bar_->setTextVisible(false);
        bar_->setFixedHeight(8);
        status_->setObjectName(u"status"_s);
        connect(cancel_, &QToolButton::clicked, this, [this] { job_->cancel(); });
        connect(&timer_, &QTimer::timeout, this, &JobRow::showStatus);
        timer_.start(150);
        showStatus();
    }

private:
    void showStatus() {
        constexpr int steps = 1000;
        const Job::Status status = job_->status();
        bar_->setRange(0, steps);
        bar_->setValue(static_cast<int>(steps * status.progress.done / std::max<qint64>(1, status.progress.total)));
        bar_->setVisible(!status.isOver());
        cancel_->setVisible(!status.isOver());
        status_->setText(describe(status));
        setToolTip(plainToolTip(status.notes.join(u'\n')));
        if (status.isOver()) timer_.stop();
    }

    std::shared_ptr<Job> job_;
    QProgressBar* bar_ = new QProgressBar;
    QLabel* status_ = quietLabel({}, Wrap::Yes);
    QToolButton* cancel_;
    QTimer timer_;
};

} // namespace

JobsPanel::JobsPanel(OpenProject& project, BackgroundWork& work)
    : Panel(u"Jobs"_s), project_(project), work_(work), jobs_(new QVBoxLayout), stopped_(new QVBoxLayout),
      empty_(quietLabel(u"Imports and training run here, in the background."_s, Wrap::Yes)) {
    auto* list = new QWidget;
    auto* layout = new QVBoxLayout(list);
    layout->addLayout(stopped_);
    layout->addLayout(jobs_);
    layout->addWidget(empty_);
    layout->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setWidgetResizable(true);
    scroll->setWidget(list);
    list->setBackgroundRole(QPalette::Base);
    body()->addWidget(scroll);

    connect(&project.jobs(), &JobQueue::jobAdded, this, [this](const std::shared_ptr<Job>& job) {
        jobs_->insertWidget(0, new JobRow(job));
        empty_->hide();
    });
    connect(&project, &OpenProject::runsChanged, this, &JobsPanel::listStoppedRuns);
    // Queued, because a row's own button sets it off.
    connect(&work, &BackgroundWork::busyRunsChanged, this, &JobsPanel::listStoppedRuns, Qt::QueuedConnection);
}

void JobsPanel::listStoppedRuns() {
    while (stopped_->count() > 0)
        delete stopped_->itemAt(0)->widget();
    const QStringList wholes =
        work_.busyRuns() + project_.runNames(RunState::Stopped) + project_.runNames(RunState::Training);
    for (const QString& name : project_.runNames(RunState::Stopped)) {
        // A part resumes with its whole.
        if (work_.busyRuns().contains(name) || std::ranges::any_of(wholes, std::bind_front(isPartOf, name))) continue;
        auto* row = new QWidget;
        QToolButton* resume = addTitleLine(new QVBoxLayout(row), name + u" stopped early"_s, u"Resume"_s);
        connect(resume, &QToolButton::clicked, this,
                [this, name] { work_.startTraining({.run = name, .resume = true}); });
        auto* choices = new QMenu(resume);
        choices->addAction(u"Resume on other hardware…"_s, this,
                           [this, name] { (new ResumeDialog(name, project_, work_, this))->open(); });
        resume->setMenu(choices);
        resume->setPopupMode(QToolButton::MenuButtonPopup);
        stopped_->addWidget(row);
    }
}

} // namespace kinelens
