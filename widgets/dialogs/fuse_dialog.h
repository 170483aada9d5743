#pragma once

#include "widgets/dialogs/job_dialog.h"

class QTableWidget;

namespace kinelens {

/// Chooses finished runs, and a weight for each.
class FuseDialog : public JobDialog {
public:
    FuseDialog(OpenProject& project, BackgroundWork& work, QWidget* parent);

protected:
    Trial trial() const override;
    void start(BackgroundWork& work) const override;

private:
    /// Throws if a weight is no number.
    FuseRequest request() const;

    QTableWidget* runs_;
};

} // namespace kinelens
