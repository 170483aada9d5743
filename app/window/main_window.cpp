#include "app/window/main_window.h"

#include "actions/demo/demo.h"
#include "app/window/demo_tour.h"
#include "importers/scores/score_file.h"
#include "widgets/common/theme.h"
#include "widgets/dialogs/command_palette.h"
#include "widgets/dialogs/import_dialog.h"
#include "widgets/dialogs/plugins_dialog.h"
#include "widgets/dialogs/results_dialog.h"
#include "widgets/welcome_page.h"
#include "widgets/workbench.h"

#include <QCloseEvent>
#include <QCryptographicHash>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QStandardPaths>
#include <QStyleHints>

namespace kinelens {
namespace {

constexpr auto recentKey = "recent_projects"_L1;
constexpr auto darkKey = "dark_theme"_L1;
constexpr auto geometryKey = "geometry"_L1;

QStringList recentProjects() {
    QStringList folders = QSettings().value(recentKey).toStringList();
    folders.removeIf(std::not_fn(Project::existsAt));
    return folders;
}

/// The project that a path means: its folder, or the database in it.
std::optional<QString> projectNamedBy(const QStringList& paths) {
    if (paths.size() != 1) return {};
    const QFileInfo entry(paths.first());
    const QString folder = entry.suffix() == u"sqlite" ? entry.path() : entry.filePath();
    return Project::existsAt(folder) ? std::optional(folder) : std::nullopt;
}

/// The same files lead to the same project, so labels given to them are there the next time.
QString projectFolderFor(const QStringList& absolutePaths) {
    const QByteArray hash = QCryptographicHash::hash(absolutePaths.join(u'\n').toUtf8(), QCryptographicHash::Sha256);
    return u"%1/kinelens/projects/%2-%3"_s.arg(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation),
                                               QFileInfo(absolutePaths.first()).baseName(), hash.first(4).toHex());
}

QMessageBox::StandardButton ask(QWidget* parent, QMessageBox::Icon icon, const QString& text,
                                QMessageBox::StandardButtons buttons) {
    QMessageBox box(icon, u"Kinelens"_s, text, buttons, parent);
    box.setTextFormat(Qt::PlainText);
    return static_cast<QMessageBox::StandardButton>(box.exec());
}

} // namespace

MainWindow::MainWindow() : commands_(menuBar()) {
    const bool systemIsDark = QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
    applyTheme(QSettings().value(darkKey, systemIsDark).toBool());
    setWindowIcon(QIcon(u":/kinelens/icons/kinelens.svg"_s));
    setAcceptDrops(true);
    addCommands();
    if (!restoreGeometry(QSettings().value(geometryKey).toByteArray()))
        resize(QSize(1600, 940).boundedTo(screen()->availableSize()));
    showWelcome();
}

void MainWindow::addCommands() {
    for (const QString& title :
         {u"File"_s, u"Label"_s, u"Intervals"_s, u"Tracks"_s, u"Play"_s, u"Run"_s, u"View"_s, u"Help"_s})
        commands_.menu(title);
    import_ = commands_.add(u"File"_s, u"Import…"_s, {Qt::CTRL | Qt::Key_I}, this, [this] { askToImport({}); });
    import_->setStatusTip(u"Start a project from your own recordings, or from a known data set."_s);
    results_ =
        commands_.add(u"File"_s, u"Import scores or a model…"_s, {Qt::CTRL | Qt::SHIFT | Qt::Key_I}, this, [this] {
            const QString path =
                workbench() == nullptr ? QFileDialog::getOpenFileName(this, u"Scores, or a checkpoint"_s) : QString();
            if (workbench() != nullptr || !path.isEmpty()) askToImportResults(path);
        });
    results_->setStatusTip(u"Study the mistakes of your own model. Its scores are enough."_s);
    open_ = commands_.add(u"File"_s, u"Open a project…"_s, {QKeySequence::Open}, this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, u"Open a project"_s);
        if (!folder.isEmpty()) openProject([&] { return Project::open(folder).folder(); });
    });
    open_->setStatusTip(u"Go on with a project's folder."_s);
    demo_ = commands_.add(u"File"_s, u"Run the demo"_s, {}, this, [this] { openDemo(defaultDemoFolder()); });
    demo_->setStatusTip(u"Train a teacher and a student on synthetic clips, in about a minute."_s);
    commands_.add(u"File"_s, u"Close the project"_s, {Qt::CTRL | Qt::Key_W}, this, [this] {
        if (mayStopJobs()) showWelcome();
    });
    commands_.add(u"File"_s, u"Quit"_s, {Qt::CTRL | Qt::Key_Q}, this, [this] { close(); });

    QAction* dark = commands_.add(u"View"_s, u"Dark theme"_s, {}, this, [] {
        applyTheme(!themeIsDark());
        QSettings().setValue(darkKey, themeIsDark());
    });
    dark->setCheckable(true);
    dark->setChecked(themeIsDark());
    const auto showPalette = [this] { (new CommandPalette(commands_, this))->open(); };
    commands_.add(u"Help"_s, u"Find a command"_s, {Qt::CTRL | Qt::Key_K}, this, showPalette);
    commands_.add(u"Help"_s, u"List the keys"_s, {Qt::Key_Question}, this, showPalette);
    commands_.add(u"Help"_s, u"Plugins…"_s, {}, this, [this] { (new PluginsDialog(this))->open(); });
}

Workbench* MainWindow::workbench() const {
    return qobject_cast<Workbench*>(centralWidget());
}

void MainWindow::showWelcome() {
    delete workbench();
    auto* welcome = new WelcomePage({demo_, import_, results_, open_}, recentProjects());
    connect(welcome, &WelcomePage::projectChosen, this, [this](const QString& folder) { open({folder}); });
    setCentralWidget(welcome);
    setWindowTitle(u"Kinelens"_s);
    commands_.hideEmptyMenus();
}

Workbench* MainWindow::openProject(const std::function<QString()>& prepare) {
    if (!mayStopJobs()) return nullptr;
    const Result<QString> folder = attempt(prepare);
    if (!folder) {
        ask(this, QMessageBox::Warning, folder.error().message, QMessageBox::Ok);
        return nullptr;
    }
    delete workbench(); // now, so that its keys and jobs are gone before the next one's come
    setCentralWidget(new Workbench(*folder, commands_, import_));
    workbench()->setFocus();
    setWindowTitle(QDir(*folder).dirName() + u" - Kinelens"_s);
    commands_.hideEmptyMenus();

    QStringList recent = QStringList{*folder} + recentProjects();
    recent.removeDuplicates();
    QSettings().setValue(recentKey, recent.mid(0, 8));
    return workbench();
}

void MainWindow::open(const QStringList& paths) {
    if (const auto folder = projectNamedBy(paths)) {
        openProject([&] { return QDir(*folder).absolutePath(); });
        return;
    }
    if (paths.size() == 1 && seemsToHoldResults(paths.first())) {
        askToImportResults(paths.first());
        return;
    }
    QStringList absolute;
    for (const QString& path : paths)
        absolute << QDir(path).absolutePath();
    if (Workbench* opened = openProject([&] { return Project::openOrCreate(projectFolderFor(absolute)).folder(); }))
        opened->work().startImport({.paths = absolute});
}

void MainWindow::openDemo(const QString& folder) {
    if (Workbench* opened = openProject([&] { return openDemoProject(folder).folder(); })) startDemoTour(*opened);
}

void MainWindow::askToImport(const QStringList& paths) {
    auto* dialog = new ImportDialog(paths, workbench() == nullptr, this);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        if (workbench() == nullptr)
            openProject([&] { return Project::openOrCreate(dialog->projectFolder()).folder(); });
        if (workbench() != nullptr) workbench()->work().startImport(dialog->request());
    });
    dialog->open();
}

void MainWindow::askToImportResults(const QString& path) {
    if (workbench() == nullptr)
        openProject([&] { return Project::openOrCreate(projectFolderFor({QDir(path).absolutePath()})).folder(); });
    if (Workbench* opened = workbench()) (new ResultsDialog(opened->project(), opened->work(), opened, path))->open();
}

bool MainWindow::mayStopJobs() {
    const qsizetype running = workbench() != nullptr ? workbench()->project().jobs().unfinished().size() : 0;
    return running == 0 || ask(this, QMessageBox::Question,
                               u"Stop %1? Training can resume later from its last checkpoint."_s.arg(
                                   counted(running, u"unfinished job"_s)),
                               QMessageBox::Yes | QMessageBox::No) == QMessageBox::Yes;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(mayStopJobs());
    if (event->isAccepted()) QSettings().setValue(geometryKey, saveGeometry());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile()) paths << url.toLocalFile();
    if (projectNamedBy(paths) || (paths.size() == 1 && seemsToHoldResults(paths.first())))
        open(paths);
    else
        askToImport(paths);
}

} // namespace kinelens
