#pragma once

#include "widgets/dialogs/job_dialog.h"
#include "widgets/dialogs/recipe_fields.h"

namespace kinelens {

/// Trains over settings, seeds and folds.
class SweepDialog : public JobDialog {
public:
    SweepDialog(OpenProject& project, BackgroundWork& work, QWidget* parent);

protected:
    Trial trial() const override;
    void start(BackgroundWork& work) const override;

private:
    SweepRequest request() const;

    QComboBox* comparison_;
    QLineEdit* varied_;
    QSpinBox* seeds_;
    QComboBox* on_;
    QLineEdit* folds_;
    RecipeFields* recipe_;
    HardwareRow* where_;
};

} // namespace kinelens
