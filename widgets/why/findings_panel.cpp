#include "widgets/why/findings_panel.h"

#include "actions/findings/faults.h"
#include "core/files.h"
#include "widgets/dialogs/dialog_form.h"
#include "widgets/figures/chart_file.h"
#include "widgets/figures/html_report.h"
#include "widgets/figures/study_chart.h"
#include "widgets/why/table_model.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSplitter>
#include <QTableView>

namespace kinelens {

FindingsPanel::FindingsPanel(OpenProject& project, CurrentClip& current, const Commands& commands)
    : Panel(u"Findings"_s), project_(project), current_(current), finding_(new QComboBox), by_(new QComboBox),
      where_(new QLineEdit), compute_(new QPushButton), crossCheck_(new QPushButton(u"Cross-check"_s)),
      halves_(new QSplitter), model_(new TableModel(this)), rows_(new QTableView), note_(quietLabel({}, Wrap::Yes)) {
    for (const Finding& finding : findings())
        finding_->addItem(finding.title, finding.name);
    finding_->setMaxVisibleItems(finding_->count());
    by_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    where_->setPlaceholderText(u"Only clips where…"_s);
    crossCheck_->setToolTip(
        u"Train the run again on %1 folds of its training clips, to rank their labels"_s.arg(usualFolds));
    for (const auto& [control, name] :
         std::initializer_list<std::pair<QWidget*, QString>>{{finding_, u"finding"_s},
                                                             {by_, u"by"_s},
                                                             {where_, u"where"_s},
                                                             {compute_, u"compute"_s},
                                                             {crossCheck_, u"cross-check"_s}}) {
        control->setObjectName(name);
        control->setAccessibleName(name);
        addToTitleBar(control);
    }
    addCommands(commands);
    rows_->setObjectName(u"findings"_s);
    rows_->setAccessibleName(u"Findings"_s);
    rows_->setModel(model_);
    rows_->setFrameShape(QFrame::NoFrame);
    rows_->setSelectionBehavior(QAbstractItemView::SelectRows);
    rows_->setSelectionMode(QAbstractItemView::SingleSelection);
    rows_->setShowGrid(false);
    rows_->setWordWrap(false);
    rows_->setTextElideMode(Qt::ElideMiddle);
    rows_->setTabKeyNavigation(false);
    rows_->verticalHeader()->hide();
    rows_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    rows_->horizontalHeader()->setResizeContentsPrecision(50);
    note_->setObjectName(u"note"_s);
    note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Minimum);
    halves_->addWidget(rows_);
    body()->addWidget(halves_, 1);
    body()->addWidget(note_);

    connect(finding_, &QComboBox::activated, this, [this] { showFinding(findingName()); });
    connect(by_, &QComboBox::activated, this, [this] { update(false); });
    connect(where_, &QLineEdit::returnPressed, this, [this] { update(false); });
    connect(compute_, &QPushButton::clicked, this, [this] { update(true); });
    connect(crossCheck_, &QPushButton::clicked, this, &FindingsPanel::crossCheck);
    for (const auto signal : {&QAbstractItemView::clicked, &QAbstractItemView::activated})
        connect(rows_, signal, this, [this](const QModelIndex& index) { chooseRow(index.row()); });
    connect(&project, &OpenProject::shownRunsChanged, this, [this] { update(false); });
    connect(&project, &OpenProject::labelsChanged, this, [this] {
        if (!job_ && project_.run() != nullptr) compute_->show();
    });
    listChoices();
}

void FindingsPanel::addCommands(const Commands& commands) {
    QMenu* all = commands.menu(u"Run"_s)->addMenu(u"Findings"_s);
    connect(this, &QObject::destroyed, all, [all] { delete all; });
    for (const Finding& finding : findings())
        all->addAction(finding.title, this, [this, name = finding.name] { showFinding(name); });
    auto* save = new QPushButton(u"Save"_s);
    save->setMenu(new QMenu(save));
    const auto add = [&](const QString& text, const std::function<void()>& run) {
        QAction* action = commands.add(u"File"_s, text, {}, this, run);
        save->menu()->addAction(action);
    };
    add(u"Save the finding's table…"_s, [this] {
        Q_EMIT wanted();
        askToSave(this, findingName(), u"CSV (*.csv);;LaTeX (*.tex)"_s,
                  [this](const QString& path) { table().save(path); });
    });
    add(u"Save the finding's chart…"_s, [this] {
        Q_EMIT wanted();
        if (chart_) askToSave(*chart_);
        if (!chart_) Q_EMIT project_.failed(u"This finding has no chart."_s);
    });
    add(u"Save the run's report…"_s, [this] {
        askToSave(window(), u"report"_s, u"HTML (*.html)"_s, [self = QPointer(this)](const QString& path) {
            if (self) self->saveReport(path);
        });
    });
    addToTitleBar(save);
}

const Table& FindingsPanel::table() const {
    return model_->table();
}

QString FindingsPanel::findingName() const {
    return finding_->currentData().toString();
}

StudyRequest FindingsPanel::request() const {
    if (project_.run() == nullptr) return {};
    StudyRequest asked{.run = project_.run()->run.name(),
                       .versus = project_.comparison() != nullptr ? project_.comparison()->run.name() : QString(),
                       .where = where_->text(),
                       .by = by_->currentData().toString()};
    // The pair is that of the mistake in view.
    const Guess best = current_.guesses().value(0);
    if (const Clip* clip = current_.clip();
        findingName() == u"pair" && clip != nullptr && !clip->label.isEmpty() && best.actionClass.id != clip->label) {
        asked.forClass = project_.catalog().className(clip->label);
        asked.againstClass = best.actionClass.name;
    }
    return asked;
}

void FindingsPanel::listChoices() {
    setChoices(by_, choicesBy(findingName(), project_.catalog()));
    for (int index = 0; index < by_->count(); ++index)
        by_->setItemText(index, by_->itemText(index) == u"worst" ? u"the worst"_s : u"by "_s + by_->itemText(index));
    by_->setVisible(by_->count() > 0);
    crossCheck_->setVisible(findingName() == u"suspects");
    compute_->setText(findings().get(findingName()).isSlow ? u"Compute"_s : u"Update"_s);
}

void FindingsPanel::showFinding(const QString& name) {
    finding_->setCurrentIndex(finding_->findData(name));
    listChoices();
    isDue_ = false;
    Q_EMIT wanted();
    update(false);
}

void FindingsPanel::showEvent(QShowEvent* /*event*/) {
    if (isDue_) update(false);
}

void FindingsPanel::update(bool now) {
    if (job_) std::exchange(job_, {})->cancel();
    ++ticket_;
    isDue_ = !isVisible();
    const Finding& finding = findings().get(findingName());
    const bool waits = finding.isSlow && !now;
    compute_->setVisible(waits && project_.run() != nullptr);
    if (project_.run() == nullptr || waits || isDue_) {
        show({.note = waits ? u"This runs the network on some test clips. Choose Compute."_s
                            : u"Findings are about a run. Train one, or import another program's scores."_s});
        return;
    }
    show({.note = u"Working…"_s});
    using Found = std::pair<Table, Evaluation>;
    job_ = project_.start(
        Lane::Findings, finding.isSlow ? finding.title : QString(), this,
        [catalog = project_.catalog(), asked = request(), name = finding.name](const Project& project,
                                                                               JobContext& job) {
            const Study study(project, catalog, asked, job);
            return Found(kinelens::find(name, study), name == u"confusion" ? evaluate(study) : Evaluation());
        },
        [this, ticket = ticket_](const Result<Found>& found) {
            if (ticket != ticket_) return;
            job_.reset();
            if (found) show(found->first, found->second);
            if (!found) show({.note = found.error().message});
            compute_->setVisible(!found && found.error().cancelled);
        });
}

void FindingsPanel::crossCheck() {
    if (project_.run() == nullptr) return;
    project_.start(
        Lane::Training, u"Cross-check "_s + project_.runName(), this,
        [run = project_.runName(), hardware = project_.hardware()](const Project& project, JobContext& job) {
            kinelens::crossCheck(project, run, usualFolds, job, hardware);
        },
        [this](const Result<void>& done) {
            if (!done && !done.error().cancelled) Q_EMIT project_.failed(done.error().message);
            if (done && findingName() == u"suspects") update(false);
        });
}

void FindingsPanel::show(const Table& table, const Evaluation& evaluation) {
    model_->setTable(table);
    rows_->resizeColumnsToContents();
    for (int column = 0; column < table.columns.size(); ++column)
        rows_->setColumnWidth(column, std::min(rows_->columnWidth(column), 36 * fontMetrics().averageCharWidth()));
    note_->setText(table.note);
    chart_ = table.rows.isEmpty() ? nullptr : chartOf(findingName(), table, evaluation);
    const bool isPicture =
        chart_ && (table.plot.kind == Table::Plot::Kind::Points || table.plot.kind == Table::Plot::Kind::Heat);
    rows_->setVisible(!isPicture);
    if (!chart_) return;
    chart_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    halves_->addWidget(chart_.get());
    halves_->setSizes({10'000, 9'000});
    connect(chart_.get(), &ChartWidget::clipsChosen, this, &FindingsPanel::clipsChosen);
    connect(chart_.get(), &ChartWidget::clipsListed, this,
            [this](const QStringList& clips) { Q_EMIT clipsListed(clips, clips.first()); });
}

void FindingsPanel::chooseRow(qsizetype row) {
    const Table::Row& chosen = table().rows.at(row);
    if (!chosen.query.isEmpty()) Q_EMIT clipsChosen(chosen.query);
    if (chosen.clips.isEmpty()) return;
    // Rows that are clips are paged through together.
    QStringList clips;
    for (const Table::Row& one : table().columns.first().name == u"clip" ? table().rows : QList{chosen})
        clips << one.clips;
    Q_EMIT clipsListed(clips, chosen.clips.first());
}

void FindingsPanel::saveReport(const QString& path) {
    if (project_.run() == nullptr) refuse(u"A report is of a run. Choose one at the top."_s);
    project_.start(
        Lane::Import, u"Report on "_s + project_.runName(), this,
        [catalog = project_.catalog(), asked = StudyRequest{request().run, request().versus}](const Project& project,
                                                                                              JobContext& job) {
            return HtmlReport::gather(Study(project, catalog, asked, job));
        },
        [this, path](const Result<HtmlReport>& report) {
            const auto saved = report.and_then(
                [&](const HtmlReport& made) { return attempt([&] { writeFile(path, made.toHtml()); }); });
            if (!saved && !saved.error().cancelled) Q_EMIT project_.failed(saved.error().message);
        });
}

} // namespace kinelens
