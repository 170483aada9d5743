#include "widgets/dialogs/hardware_row.h"

#include "widgets/common/theme.h"
#include "widgets/dialogs/dialog_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QSpinBox>

namespace kinelens {
namespace {

constexpr auto clusterSign = "cluster "_L1;

} // namespace

HardwareRow::HardwareRow(OpenProject& project) : project_(project), fullPrecision_(new QCheckBox(u"Full precision"_s)) {
    auto *left = new DialogForm, *right = new DialogForm, *below = new DialogForm;
    device_ = left->addChoice(u"Device"_s, {});
    atOnce_ = right->addNumber(u"Clips at a time"_s, 0, 4096);
    atOnce_->setSpecialValueText(u"default"_s);
    atOnce_->setToolTip(u"Fewer than a batch need less memory. The steps stay as large."_s);
    atOnce_->setValue(static_cast<int>(project.hardware().atOnce));
    fullPrecision_->setToolTip(u"Train in float32 on a GPU too, and not in mixed precision."_s);
    fullPrecision_->setChecked(project.hardware().fullPrecision);
    outlineCheckBoxes(fullPrecision_);
    folder_ = below->addText(u"Export to"_s, u"a new folder, for the data and a Slurm script"_s,
                             {{u"Choose…"_s, [this] {
                                   const QString path =
                                       QFileDialog::getExistingDirectory(this, u"Export into an empty folder"_s);
                                   if (!path.isEmpty()) folder_->setText(path);
                               }}});
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setHorizontalSpacing(18);
    layout->addLayout(left, 0, 0);
    layout->addLayout(right, 0, 1);
    layout->addWidget(fullPrecision_, 0, 2);
    layout->addLayout(below, 1, 0, 1, 3);
    layout->setColumnStretch(0, 1);
    for (const DialogForm* form : {left, right, below})
        connect(form, &DialogForm::changed, this, &HardwareRow::changed);
    connect(device_, &QComboBox::currentIndexChanged, this, [this, below] {
        below->setRowVisible(0, jobFolder().has_value());
        fullPrecision_->setEnabled(hardware().device.startsWith(u"cuda") ||
                                   (hardware().device == u"auto" && device_->findData(u"cuda:0"_s) >= 0));
    });

    QStringList known{u"auto"_s, u"cpu"_s, project.hardware().device};
    known.removeDuplicates();
    offer(known);
    project.start(
        Lane::Inference, {}, this, [](const Project&, JobContext&) { return deviceChoices(); },
        [this, known](const Result<QStringList>& devices) {
            if (devices && *devices != known) offer(*devices);
        });
}

void HardwareRow::offer(const QStringList& devices) {
    const QString chosen = device_->count() > 0 ? choiceOf(device_) : project_.hardware().device;
    setChoices(device_, devices);
    device_->setItemText(0, u"auto: a GPU if there is one"_s);
    device_->addItem(u"a cluster's GPUs"_s, QString(clusterSign + u"cuda"_s));
    device_->addItem(u"a cluster's CPUs"_s, QString(clusterSign + u"cpu"_s));
    device_->setCurrentIndex(-1); // so that what follows from the choice is set again
    choose(device_, chosen);
}

Hardware HardwareRow::hardware() const {
    return {.device = choiceOf(device_).remove(clusterSign),
            .fullPrecision = fullPrecision_->isChecked(),
            .atOnce = atOnce_->value()};
}

std::optional<QString> HardwareRow::jobFolder() const {
    return choiceOf(device_).startsWith(clusterSign) ? std::optional(folder_->text().trimmed()) : std::nullopt;
}

void HardwareRow::start(BackgroundWork& work, const std::variant<TrainRequest, SweepRequest>& request) const {
    if (const auto folder = jobFolder()) {
        work.startJobExport(request, *folder, hardware());
        return;
    }
    project_.setHardware(hardware());
    if (const auto* training = std::get_if<TrainRequest>(&request))
        work.startTraining(*training);
    else
        work.startSweep(std::get<SweepRequest>(request));
}

} // namespace kinelens
