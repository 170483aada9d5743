#include "widgets/dialogs/job_dialog.h"

#include "actions/cluster/export_job.h"
#include "widgets/dialogs/hardware_row.h"

#include <QLineEdit>

namespace kinelens {

JobDialog::JobDialog(const QString& title, const QString& verb, OpenProject& project, BackgroundWork& work,
                     QWidget* parent)
    : CheckedDialog(title, verb, parent), project_(project), work_(work), verb_(verb) {
    connect(form_, &DialogForm::changed, this, &JobDialog::recheck);
    connect(this, &QDialog::accepted, this, [this] { start(work_); });
}

void JobDialog::addName(const QString& wanted) {
    QStringList taken = work_.busyRuns();
    for (const StoredRun& run : project_.runs())
        taken << run.name() << run.name().section(u'/', 0, 0);
    name_ = form_->addText(u"Name"_s);
    name_->setText(freeName(wanted, taken));
}

QString JobDialog::name() const {
    return name_ != nullptr ? name_->text().trimmed() : QString();
}

HardwareRow* JobDialog::addHardware() {
    hardware_ = new HardwareRow(project_);
    body()->addWidget(hardware_);
    connect(hardware_, &HardwareRow::changed, this, [this] {
        setVerb(hardware_->jobFolder() ? u"Export"_s : verb_);
        recheck();
    });
    return hardware_;
}

void JobDialog::check(int ticket) {
    if (work_.busyRuns().contains(name())) {
        conclude(ticket, false, u"That name is already in the job list."_s);
        return;
    }
    project_.start(
        Lane::Inference, {}, this,
        [catalog = project_.catalog(), tryOut = trial(),
         jobFolder = hardware_ != nullptr ? hardware_->jobFolder() : std::nullopt](const Project& project,
                                                                                   JobContext&) {
            if (jobFolder) checkJobFolder(*jobFolder);
            return tryOut(project, catalog);
        },
        [this, ticket](const Result<QString>& verdict) {
            conclude(ticket, verdict.has_value(), verdict ? *verdict : verdict.error().message);
        });
}

} // namespace kinelens
