#include "widgets/dialogs/from_video_dialogs.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QSpinBox>

namespace kinelens {

FromVideoDialog::FromVideoDialog(const QString& title, const QString& verb, OpenProject& project, BackgroundWork& work,
                                 QString first, QWidget* parent)
    : JobDialog(title, verb, project, work, parent), first_(std::move(first)),
      where_(form()->addText(u"Clips"_s, u"all, or a query"_s)),
      again_(form()->addChoice(u"Videos that were done"_s, {u"keep"_s, u"do again"_s})) {
    body()->addLayout(form());
    setMinimumWidth(560);
}

VideoChoice FromVideoDialog::choice() const {
    return {.where = where_->text().trimmed(), .again = again_->currentIndex() == 1, .first = first_};
}

QString FromVideoDialog::describe(const Catalog& catalog, const VideoChoice& choice, const QString& role) {
    const auto count = std::ranges::count_if(chooseVideos(catalog, choice, role), [&](const ChosenVideo& one) {
        return choice.again || one.earlier == nullptr;
    });
    if (count == 0) refuse(u"Every one of those videos has been done."_s);
    return counted(count, u"video"_s);
}

PoseDialog::PoseDialog(OpenProject& project, BackgroundWork& work, const QString& first, QWidget* parent)
    : FromVideoDialog(u"Find skeletons in videos"_s, u"Find"_s, project, work, first, parent),
      people_(form()->addNumber(u"Most people at a time"_s, 1, mostPosePeople)), detector_(addNetwork(u"Detector"_s)),
      estimator_(addNetwork(u"Estimator"_s)) {
    people_->setValue(usualPosePeople);
    recheck();
}

QLineEdit* PoseDialog::addNetwork(const QString& label) {
    const auto field = std::make_shared<QLineEdit*>();
    const auto browse = [this, label, field] {
        const QString path = QFileDialog::getOpenFileName(this, u"BlazePose's "_s + label.toLower(), {},
                                                          u"Networks (*.onnx *.tflite)"_s);
        if (!path.isEmpty()) (*field)->setText(path);
    };
    *field = form()->addText(label, u"as named below, or a file"_s, {{u"Choose…"_s, browse}});
    return *field;
}

PoseOptions PoseDialog::options() const {
    return {
        .detector = detector_->text().trimmed(), .estimator = estimator_->text().trimmed(), .people = people_->value()};
}

JobDialog::Trial PoseDialog::trial() const {
    return [choice = choice(), asked = options()](const Project& project, const Catalog& catalog) {
        const PoseOptions settled = asked.settled(project);
        const auto nameOf = [](const QString& source) {
            return QDir::isAbsolutePath(source) ? QFileInfo(source).fileName()
                                                : source + u" (fetched once from Hugging Face)"_s;
        };
        return u"Finds the people in %1, with %2 and %3."_s.arg(describe(catalog, choice, poseRole),
                                                                nameOf(settled.detector), nameOf(settled.estimator));
    };
}

SimulationDialog::SimulationDialog(OpenProject& project, BackgroundWork& work, const QString& first, QWidget* parent)
    : FromVideoDialog(u"Simulate events from videos"_s, u"Simulate"_s, project, work, first, parent),
      threshold_(form()->addNumber(u"Contrast threshold (%)"_s, 5, 200)),
      side_(form()->addNumber(u"Sensor's short side"_s, 16, 1080)) {
    threshold_->setValue(qRound(100 * SimulatedCamera().threshold));
    side_->setValue(SimulatedCamera().shortSide);
    recheck();
}

SimulatedCamera SimulationDialog::camera() const {
    return {.threshold = threshold_->value() / 100.0, .shortSide = side_->value()};
}

JobDialog::Trial SimulationDialog::trial() const {
    return [choice = choice()](const Project&, const Catalog& catalog) {
        return u"Adds what an ideal event camera would have seen to %1. The events are marked as simulated."_s.arg(
            describe(catalog, choice, simulatedRole));
    };
}

} // namespace kinelens
