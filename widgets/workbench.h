#pragma once

#include "widgets/annotate/marking.h"
#include "widgets/common/banner.h"
#include "widgets/common/commands.h"
#include "widgets/state/background_work.h"

class QTabBar;

namespace kinelens {

/// The panels of one open project.
class Workbench : public QWidget {
    Q_OBJECT

public:
    Workbench(const QString& folder, const Commands& commands, QAction* import);
    ~Workbench() override;

    OpenProject& project() { return project_; }
    BackgroundWork& work() { return work_; }
    CurrentClip& current() { return current_; }
    Editor& editor() { return editor_; }
    Marking& marking() { return marking_; }
    Banner& banner() { return *banner_; }

private:
    QWidget* makePanels(const Commands& commands, QTabBar* workspaces);
    template <typename Dialog>
    void ask() {
        (new Dialog(project_, work_, this))->open();
    }
    void showSweep(const QString& name);
    void announceImport(const ImportResult& result);

    OpenProject project_;
    BackgroundWork work_{project_};
    CurrentClip current_{project_};
    Editor editor_{project_, current_};
    Marking marking_{editor_};
    Banner* banner_ = new Banner;
};

} // namespace kinelens
