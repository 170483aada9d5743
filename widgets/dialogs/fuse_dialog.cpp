#include "widgets/dialogs/fuse_dialog.h"

#include "widgets/common/theme.h"

#include <QHeaderView>
#include <QScrollBar>
#include <QTableWidget>

namespace kinelens {

FuseDialog::FuseDialog(OpenProject& project, BackgroundWork& work, QWidget* parent)
    : JobDialog(u"Fuse runs"_s, u"Fuse"_s, project, work, parent), runs_(new QTableWidget(0, 2)) {
    addName(u"fusion-1"_s);
    runs_->setShowGrid(false);
    runs_->setHorizontalHeaderLabels({u"run"_s, u"weight"_s});
    runs_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    runs_->verticalHeader()->hide();
    outlineCheckBoxes(runs_);
    for (QWidget* part : std::initializer_list<QWidget*>{runs_->horizontalHeader(), runs_->verticalScrollBar()}) {
        QPalette plain;
        plain.setColor(QPalette::Window, palette().color(QPalette::Window));
        part->setPalette(plain);
    }
    runs_->setEditTriggers(QAbstractItemView::AllEditTriggers);
    for (const QString& name : project.runNames(RunState::Finished)) {
        const auto isShown = [&](const ShownRun* shown) { return shown != nullptr && shown->run.name() == name; };
        auto* run = new QTableWidgetItem(name);
        run->setFlags(Qt::ItemIsEnabled | Qt::ItemIsUserCheckable);
        run->setCheckState(isShown(project.run()) || isShown(project.comparison()) ? Qt::Checked : Qt::Unchecked);
        runs_->insertRow(runs_->rowCount());
        runs_->setItem(runs_->rowCount() - 1, 0, run);
        runs_->setItem(runs_->rowCount() - 1, 1, new QTableWidgetItem(u"1"_s));
    }
    body()->addLayout(form());
    body()->addWidget(runs_);
    resize(520, 460);
    connect(runs_, &QTableWidget::itemChanged, this, &FuseDialog::recheck);
}

FuseRequest FuseDialog::request() const {
    FuseRequest asked{.run = name()};
    for (int row = 0; row < runs_->rowCount(); ++row)
        if (runs_->item(row, 0)->checkState() == Qt::Checked)
            asked.parts << weighRuns({runs_->item(row, 0)->text()}, runs_->item(row, 1)->text());
    return asked;
}

JobDialog::Trial FuseDialog::trial() const {
    return [asked = attempt([this] { return request(); })](const Project& project, const Catalog&) {
        if (!asked) refuse(asked.error().message);
        const RunRecord record = planFusion(project, *asked);
        const QString tested =
            counted(std::ranges::count(record.samples, Part::Test, &RunSample::part), u"test clip"_s);
        return (QStringList{u"The sum of %1' logits, with %2."_s.arg(counted(record.parts.size(), u"run"_s), tested)} +
                record.notes)
            .join(u'\n');
    };
}

void FuseDialog::start(BackgroundWork& work) const {
    work.startFusion(request());
}

} // namespace kinelens
