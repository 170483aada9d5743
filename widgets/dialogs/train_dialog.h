#pragma once

#include "widgets/dialogs/job_dialog.h"
#include "widgets/dialogs/recipe_fields.h"

namespace kinelens {

/// It starts from the recipe of the run in view, so that training again after mending labels is one click.
class TrainDialog : public JobDialog {
public:
    TrainDialog(OpenProject& project, BackgroundWork& work, QWidget* parent);

protected:
    Trial trial() const override;
    void start(BackgroundWork& work) const override;

private:
    TrainRequest request() const;

    RecipeFields* recipe_;
    HardwareRow* where_;
};

} // namespace kinelens
