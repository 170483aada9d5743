#pragma once

#include "widgets/common/commands.h"

#include <QMainWindow>

namespace kinelens {

class Workbench;

/// The menus, and whichever of the welcome page and a project's workbench is showing.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();

    /// A project's folder, or recordings. Those get a project of their own in the user's data folder, so that they
    /// show at once.
    void open(const QStringList& paths);
    void openDemo(const QString& folder);

    /// Null while no project is open.
    Workbench* workbench() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addCommands();
    void showWelcome();
    /// `prepare` returns the project's folder. Returns null if it throws, or if the user keeps their running jobs.
    Workbench* openProject(const std::function<QString()>& prepare);
    void askToImport(const QStringList& paths);
    void askToImportResults(const QString& path);
    bool mayStopJobs();

    Commands commands_;
    QAction* demo_ = nullptr;
    QAction* import_ = nullptr;
    QAction* results_ = nullptr;
    QAction* open_ = nullptr;
};

} // namespace kinelens
