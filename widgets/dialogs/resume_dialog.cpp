#include "widgets/dialogs/resume_dialog.h"

#include "widgets/dialogs/hardware_row.h"

#include <QBoxLayout>

namespace kinelens {

ResumeDialog::ResumeDialog(QString run, OpenProject& project, BackgroundWork& work, QWidget* parent)
    : JobDialog(u"Resume"_s, u"Resume"_s, project, work, parent), run_(std::move(run)), where_(addHardware()) {
    body()->addLayout(form());
    resize(680, sizeHint().height());
}

JobDialog::Trial ResumeDialog::trial() const {
    return [name = run_](const Project& project, const Catalog&) {
        const StoredRun run = StoredRun::get(project, name);
        return u"%1 goes on from its last checkpoint, with batches of %2."_s.arg(
            name, counted(run.record().recipe.settings.value(u"batch").toInteger(), u"clip"_s));
    };
}

void ResumeDialog::start(BackgroundWork& work) const {
    where_->start(work, TrainRequest{.run = run_, .resume = true});
}

} // namespace kinelens
