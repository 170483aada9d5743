#include "widgets/dialogs/results_dialog.h"

#include "core/skeleton/layout.h"
#include "importers/scores/score_file.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>

namespace kinelens {

ResultsDialog::ResultsDialog(OpenProject& project, BackgroundWork& work, QWidget* parent, const QString& path)
    : JobDialog(u"Import scores or a model"_s, u"Import"_s, project, work, parent),
      file_(addFile(u"File"_s, u"scores (.pkl, .csv, .npy, .npz, .h5) or a checkpoint (.pth, .pt)"_s)),
      labels_(addFile(u"Labels"_s, u"if the scores lack names or labels"_s)),
      classes_(addFile(u"Classes"_s, u"if they are unknown: a file of names, or a data set such as ntu60"_s)),
      split_(form()->addText(u"Split"_s, u"if it is not clear, such as xsub"_s)),
      input_(form()->addChoice(u"Input"_s, {u"joint"_s, u"bone"_s, u"joint-motion"_s, u"bone-motion"_s},
                               u"as the file's name says"_s)),
      layout_(form()->addChoice(u"Layout"_s, layouts().names(), u"by the number of joints"_s)) {
    addName(path.isEmpty() ? u"imported"_s : QFileInfo(path).baseName());
    const auto offer = [this] {
        labels_->setEnabled(!isCheckpoint());
        for (QComboBox* box : {input_, layout_})
            form()->setRowVisible(box, isCheckpoint());
    };
    connect(file_, &QLineEdit::textChanged, this, offer);
    file_->setText(path);
    offer();
    body()->addLayout(form());
    resize(720, 380);
}

QLineEdit* ResultsDialog::addFile(const QString& label, const QString& placeholder) {
    return form()->addText(label, placeholder, {{u"Choose…"_s, [this, label] {
                                                     const QString path = QFileDialog::getOpenFileName(this, label);
                                                     if (!path.isEmpty()) findChild<QLineEdit*>(label)->setText(path);
                                                 }}});
}

bool ResultsDialog::isCheckpoint() const {
    return isCheckpointName(file_->text().trimmed());
}

ScoresRequest ResultsDialog::scoresRequest() const {
    return {name(), file_->text().trimmed(), labels_->text().trimmed(), classes_->text().trimmed(),
            split_->text().trimmed()};
}

ModelRequest ResultsDialog::modelRequest() const {
    return {name(),           file_->text().trimmed(), classes_->text().trimmed(),
            choiceOf(input_), choiceOf(layout_),       split_->text().trimmed()};
}

JobDialog::Trial ResultsDialog::trial() const {
    return [ofModel = isCheckpoint(), model = modelRequest(), scores = scoresRequest()](const Project& project,
                                                                                        const Catalog& catalog) {
        if (scores.file.isEmpty()) refuse(u"Choose a file."_s);
        if (StoredRun::find(project, scores.run))
            refuse(u"There is already a run named %1."_s.arg(inQuotes(scores.run)));
        return ofModel ? describeModel(project, model) : describeScores(catalog, scores);
    };
}

void ResultsDialog::start(BackgroundWork& work) const {
    if (isCheckpoint())
        work.startModelImport(modelRequest());
    else
        work.startScoresImport(scoresRequest());
}

} // namespace kinelens
