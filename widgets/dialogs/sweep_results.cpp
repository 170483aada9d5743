#include "widgets/dialogs/sweep_results.h"

#include "actions/sweep/sweep.h"
#include "widgets/common/plain_text.h"
#include "widgets/dialogs/dialog_form.h"
#include "widgets/figures/chart_file.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QTreeWidget>

namespace kinelens {

SweepResults::SweepResults(OpenProject& project, BackgroundWork& work, QWidget* parent)
    : QDialog(parent), project_(project), work_(work), method_(plainLabel({}, Wrap::Yes)), rows_(new QTreeWidget) {
    setWindowTitle(u"Sweep results"_s);
    setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new DialogForm;
    sweeps_ = form->addChoice(u"Sweep"_s, {});
    rows_->setRootIsDecorated(false);
    rows_->setAlternatingRowColors(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    resume_ = buttons->addButton(u"Resume"_s, QDialogButtonBox::ActionRole);
    save_ = buttons->addButton(u"Save…"_s, QDialogButtonBox::ActionRole);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(rows_);
    layout->addWidget(method_);
    layout->addWidget(buttons);
    showTable({}, {});
    resize(980, 420);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(save_, &QPushButton::clicked, this, &SweepResults::save);
    connect(resume_, &QPushButton::clicked, this, [this] { work_.startSweep({.name = table_.name, .resume = true}); });
    connect(sweeps_, &QComboBox::activated, this, [this] { showSweep(choiceOf(sweeps_)); });
    connect(rows_, &QTreeWidget::itemActivated, this, [this](QTreeWidgetItem* item) {
        const QStringList& runs = table_.rows.at(rows_->indexOfTopLevelItem(item)).runs;
        if (!runs.isEmpty()) project_.showRuns(runs.first(), {});
    });
    connect(&project, &OpenProject::runsChanged, this, [this] { showSweep(); });
    connect(&work, &BackgroundWork::busyRunsChanged, this, [this] { showSweep(); });
}

void SweepResults::showSweep(const QString& name) {
    if (!name.isEmpty()) wanted_ = name;
    using Found = std::pair<QStringList, SweepTable>;
    project_.start(
        Lane::Inference, {}, this,
        [catalog = project_.catalog(), wanted = wanted_](const Project& project, JobContext&) {
            const QList<SweepPlan> plans = storedSweeps(project);
            Found found;
            for (const SweepPlan& plan : plans)
                found.first << plan.name;
            const qsizetype index = found.first.indexOf(wanted);
            if (!plans.isEmpty()) found.second = tabulate(project, catalog, index < 0 ? plans.last() : plans[index]);
            return found;
        },
        [this](const Result<Found>& found) {
            if (found)
                showTable(found->first, found->second);
            else
                method_->setText(found.error().message);
        });
}

void SweepResults::showTable(const QStringList& names, const SweepTable& table) {
    table_ = table;
    setChoices(sweeps_, names);
    choose(sweeps_, table.name);
    QList<QStringList> cells = table.cells();
    rows_->clear();
    rows_->setHeaderLabels(cells.takeFirst());
    for (const QStringList& row : std::as_const(cells))
        rows_->addTopLevelItem(new QTreeWidgetItem(row));
    for (int column = 0; column < rows_->columnCount(); ++column) {
        rows_->resizeColumnToContents(column);
        rows_->setColumnWidth(column, rows_->columnWidth(column) + 10);
    }
    method_->setText(names.isEmpty() ? u"This project has no sweep yet."_s
                                     : (QStringList{table.method + u" Double-click a row to see its first run."_s} +
                                        table.notes.mid(0, 3))
                                           .join(u'\n'));
    resume_->setVisible(!table.isFinished() && !work_.busyRuns().contains(table.name));
    save_->setEnabled(!names.isEmpty());
}

void SweepResults::save() {
    askToSave(this, u"sweep"_s, u"CSV (*.csv);;LaTeX (*.tex)"_s, [this](const QString& path) { table_.save(path); });
}

} // namespace kinelens
