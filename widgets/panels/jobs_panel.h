#pragma once

#include "widgets/common/panel.h"
#include "widgets/state/background_work.h"

class QLabel;

namespace kinelens {

/// The jobs of this window, newest first, and the runs that stopped early and can resume.
class JobsPanel : public Panel {
    Q_OBJECT

public:
    JobsPanel(OpenProject& project, BackgroundWork& work);

private:
    void listStoppedRuns();

    OpenProject& project_;
    BackgroundWork& work_;
    QVBoxLayout* jobs_;
    QVBoxLayout* stopped_;
    QLabel* empty_;
};

} // namespace kinelens
