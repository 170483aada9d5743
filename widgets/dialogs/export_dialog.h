#pragma once

#include "widgets/dialogs/job_dialog.h"

class QCheckBox;

namespace kinelens {

/// Writes the project's skeletons, labels and splits for other programs.
class ExportDialog : public JobDialog {
public:
    ExportDialog(OpenProject& project, BackgroundWork& work, QWidget* parent);

protected:
    Trial trial() const override;
    void start(BackgroundWork& work) const override;

private:
    ExportRequest request() const;
    void choosePath();

    QComboBox* format_;
    QLineEdit* path_;
    QLineEdit* where_;
    QLineEdit* tier_;
    QCheckBox* whole_;
    QCheckBox* overwrite_;
};

} // namespace kinelens
