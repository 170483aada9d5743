#include "widgets/workbench.h"

#include "plugins/plugins.h"
#include "widgets/annotate/clip_grid.h"
#include "widgets/annotate/progress_line.h"
#include "widgets/annotate/tier_panel.h"
#include "widgets/dialogs/export_dialog.h"
#include "widgets/dialogs/from_video_dialogs.h"
#include "widgets/dialogs/fuse_dialog.h"
#include "widgets/dialogs/sweep_dialog.h"
#include "widgets/dialogs/sweep_results.h"
#include "widgets/dialogs/train_dialog.h"
#include "widgets/labelling.h"
#include "widgets/panels/curves_panel.h"
#include "widgets/panels/jobs_panel.h"
#include "widgets/panels/player.h"
#include "widgets/panels/plugin_panel.h"
#include "widgets/panels/results_panels.h"
#include "widgets/panels/run_bar.h"
#include "widgets/reviewing.h"
#include "widgets/tracks/tracks_panel.h"
#include "widgets/why/findings_panel.h"
#include "widgets/why/probe_panel.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QMenu>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

namespace kinelens {
namespace {

/// Each widget with its share of the room.
QSplitter* split(Qt::Orientation orientation, const QList<std::pair<QWidget*, int>>& parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto& [widget, share] : parts) {
        splitter->addWidget(widget);
        sizes << 100 * share; // more than any screen, so that all shrink in proportion
    }
    splitter->setSizes(sizes);
    return splitter;
}

using Pages = QList<std::pair<QString, QWidget*>>;

Pages pluginPages(OpenProject& project, Reviewing& reviewing) {
    Pages pages;
    for (const PluginFile& plugin : pluginFiles())
        if (plugin.role() == u"panel" && plugin.refusal().isEmpty())
            pages.emplaceBack(plugin.title(), new PluginPanel(plugin, project, reviewing));
    return pages;
}

} // namespace

Workbench::Workbench(const QString& folder, const Commands& commands, QAction* import) : project_(folder) {
    QAction* train = commands.add(u"Run"_s, u"Train…"_s, {Qt::CTRL | Qt::Key_T}, this, [this] { ask<TrainDialog>(); });
    commands.add(u"Run"_s, u"Fuse runs…"_s, {Qt::CTRL | Qt::Key_U}, this, [this] { ask<FuseDialog>(); });
    commands.add(u"Run"_s, u"Sweep…"_s, {Qt::CTRL | Qt::Key_R}, this, [this] { ask<SweepDialog>(); });
    commands.add(u"Run"_s, u"Sweep results"_s, {}, this, [this] { showSweep({}); });
    commands.add(u"Run"_s, u"Simulate events from videos…"_s, {}, this,
                 [this] { (new SimulationDialog(project_, work_, current_.id(), this))->open(); });
    commands.add(u"Run"_s, u"Import runs from a cluster…"_s, {}, this, [this] {
        const QString exported =
            QFileDialog::getExistingDirectory(this, u"The folder that was exported for the cluster"_s);
        if (!exported.isEmpty()) work_.startRunsImport(exported);
    });
    QAction* exporting =
        commands.add(u"File"_s, u"Export…"_s, {Qt::CTRL | Qt::Key_E}, this, [this] { ask<ExportDialog>(); });
    commands.menu(u"File"_s)->insertAction(commands.menu(u"File"_s)->actions().at(1), exporting); // beside Import
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    auto* workspaces = new QTabBar;
    workspaces->setAccessibleName(u"Workspace"_s);
    workspaces->setFocusPolicy(Qt::NoFocus);
    workspaces->setDrawBase(false);
    auto* bar = new RunBar(project_, {import, train});
    bar->layout()->addWidget(workspaces);
    layout->addWidget(bar);
    layout->addWidget(banner_);
    layout->addWidget(makePanels(commands, workspaces), 1);

    connect(&project_, &OpenProject::failed, this,
            [this](const QString& message) { banner_->say(message, Banner::Tone::Problem); });
    connect(&work_, &BackgroundWork::imported, this, &Workbench::announceImport);
    connect(&work_, &BackgroundWork::done, this, [this](const QString& summary) { banner_->say(summary); });
    connect(&work_, &BackgroundWork::swept, this, &Workbench::showSweep);
}

Workbench::~Workbench() {
    // The panels refer to the members, which would otherwise go first.
    while (auto* child = findChild<QWidget*>(Qt::FindDirectChildrenOnly))
        delete child;
}

QWidget* Workbench::makePanels(const Commands& commands, QTabBar* workspaces) {
    auto* browser = new ClipBrowser(project_, current_);
    auto* player = new Player(project_, current_, marking_, commands);
    auto* details = new ClipDetails(editor_);
    auto* accuracy = new AccuracyPanel(project_);
    auto* confusion = new ConfusionPanel(project_);
    auto* tiers = new TierPanel(editor_, marking_, commands);
    new Labelling(editor_, marking_, *browser, *details, commands);
    auto* reviewing = new Reviewing(editor_, *browser, *banner_, commands);
    browser->addFooter(new ProgressLine(editor_));
    setFocusProxy(browser->findChild<QWidget*>(u"clips"_s));

    connect(accuracy->chart(), &ChartWidget::clipsChosen, reviewing, &Reviewing::showChosen);
    connect(confusion->chart(), &ChartWidget::clipsChosen, reviewing, &Reviewing::showChosen);
    commands.add(u"Play"_s, u"Previous clip"_s, {Qt::Key_PageUp}, this, [=] { browser->moveBy(-1); });
    commands.add(u"Play"_s, u"Next clip"_s, {Qt::Key_PageDown}, this, [=] { browser->moveBy(1); });
    commands.add(u"View"_s, u"Filter the clips"_s, {QKeySequence::Find}, this, [=] { browser->focusFilter(); });
    commands.add(u"Run"_s, u"Show its mistakes"_s, {Qt::CTRL | Qt::Key_M}, this,
                 [=] { reviewing->showChosen(u"set = test and correct = no"_s); });

    auto* findings = new FindingsPanel(project_, current_, commands);
    auto* probe = new ProbePanel(project_, current_);
    connect(findings, &FindingsPanel::clipsChosen, reviewing, &Reviewing::showChosen);
    connect(findings, &FindingsPanel::clipsListed, reviewing, &Reviewing::showListed);

    // The workspaces differ in their lower half.
    auto* lower = new QStackedWidget;
    QSplitter *upper = split(Qt::Horizontal, {{browser, 37}, {player, 44}, {details, 19}}),
              *why = split(Qt::Horizontal, {{findings, 74}, {probe, 26}});
    QSplitter* all = split(
        Qt::Vertical, {{upper, 61}, {split(Qt::Horizontal, {{lower, 83}, {new JobsPanel(project_, work_), 17}}), 39}});
    for (const auto& [name, page] :
         Pages{
             {u"Inspect"_s, split(Qt::Horizontal, {{accuracy, 31}, {confusion, 30}, {new CurvesPanel(project_), 22}})},
             {u"Annotate"_s, tiers},
             {u"Grid"_s, new ClipGrid(project_, *browser)},
             {u"Why"_s, why},
             {u"Tracks"_s, new TracksPanel(editor_, work_, commands)}} +
             pluginPages(project_, *reviewing)) {
        const int index = workspaces->addTab(name);
        lower->addWidget(page);
        const QKeySequence keys(index < 9 ? u"Ctrl+%1"_s.arg(index + 1) : QString());
        const QAction* action =
            commands.add(u"View"_s, name + u" workspace"_s, {keys}, this, [=] { workspaces->setCurrentIndex(index); });
        workspaces->setTabToolTip(index, action->shortcut().toString(QKeySequence::NativeText));
    }
    connect(workspaces, &QTabBar::currentChanged, lower,
            [=, this, otherSizes = QList{2500, 5800, 1700}](int index) mutable {
                // Why has several clips in view, and so gives them more room.
                if ((lower->currentWidget() == why) != (lower->widget(index) == why))
                    upper->setSizes(std::exchange(otherSizes, upper->sizes()));
                probe->setActive(lower->widget(index) == why);
                if (lower->widget(index) != tiers) current_.selectInterval({});
                lower->setCurrentIndex(index);
                browser->focusTable();
            });
    const auto annotate = [=] { workspaces->setCurrentIndex(lower->indexOf(tiers)); };
    connect(findings, &FindingsPanel::wanted, this, [=] { workspaces->setCurrentIndex(lower->indexOf(why)); });
    connect(tiers, &TierPanel::wanted, this, annotate);
    connect(reviewing, &Reviewing::intervalsProposed, this, annotate);
    return all;
}

void Workbench::showSweep(const QString& name) {
    auto* results = findChild<SweepResults*>();
    if (results == nullptr) results = new SweepResults(project_, work_, this);
    results->showSweep(name);
    results->setAttribute(Qt::WA_ShowWithoutActivating, !name.isEmpty()); // a sweep may end while somebody types
    results->show();
}

void Workbench::announceImport(const ImportResult& result) {
    QStringList details;
    for (const auto& [path, text] : result.problems)
        details << u"Not imported: %1\n    %2"_s.arg(path, text);
    for (const auto& [path, text] : result.repairs)
        details << u"Imported: %1\n    %2"_s.arg(path, text);
    banner_->say(result.summary(), result.problems.isEmpty() ? Banner::Tone::Hint : Banner::Tone::Problem,
                 details.join(u'\n'));
}

} // namespace kinelens
