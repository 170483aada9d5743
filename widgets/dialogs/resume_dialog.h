#pragma once

#include "widgets/dialogs/job_dialog.h"

namespace kinelens {

/// Resumes a run on other hardware, as after it ran out of memory.
class ResumeDialog : public JobDialog {
public:
    ResumeDialog(QString run, OpenProject& project, BackgroundWork& work, QWidget* parent);

protected:
    Trial trial() const override;
    void start(BackgroundWork& work) const override;

private:
    QString run_;
    HardwareRow* where_;
};

} // namespace kinelens
