#include "widgets/dialogs/train_dialog.h"

#include "actions/train/plan_run.h"
#include "widgets/dialogs/hardware_row.h"

namespace kinelens {

TrainDialog::TrainDialog(OpenProject& project, BackgroundWork& work, QWidget* parent)
    : JobDialog(u"Train a model"_s, u"Train"_s, project, work, parent) {
    const ShownRun* shown = project.run();
    addName(shown != nullptr ? QString(shown->run.name()).replace(u'/', u' ') : u"run-1"_s);
    recipe_ = new RecipeFields(project, form(), this);
    body()->addLayout(recipe_->columns(u"Run"_s));
    where_ = addHardware();
    resize(780, 560);
    if (shown != nullptr) recipe_->fill(shown->results->record().recipe);
}

TrainRequest TrainDialog::request() const {
    TrainRequest asked = recipe_->request();
    asked.run = name();
    return asked;
}

JobDialog::Trial TrainDialog::trial() const {
    return [asked = request()](const Project& project, const Catalog& catalog) {
        const RunPlan plan = planRun(project, catalog, asked);
        const QString epochs = counted(plan.record.recipe.settings[u"epochs"].toInteger(), u"epoch"_s);
        return (QStringList{u"%1, for %2."_s.arg(plan.summary(), epochs)} + plan.record.notes).join(u'\n');
    };
}

void TrainDialog::start(BackgroundWork& work) const {
    where_->start(work, request());
}

} // namespace kinelens
