#include "widgets/dialogs/export_dialog.h"

#include "widgets/common/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>

namespace kinelens {

ExportDialog::ExportDialog(OpenProject& project, BackgroundWork& work, QWidget* parent)
    : JobDialog(u"Export skeletons"_s, u"Export"_s, project, work, parent),
      format_(form()->addChoice(u"Format"_s, exportFormats())),
      path_(form()->addText(u"To"_s, u"a .pkl file for pyskl, or a folder"_s,
                            {{u"Choose…"_s, [this] { choosePath(); }}})),
      where_(form()->addText(u"Clips"_s, u"all, or a query: subject in (2, 4)"_s)),
      overwrite_(new QCheckBox(u"Allow overwriting"_s)) {
    outlineCheckBoxes(overwrite_);
    form()->addRow(QString(), overwrite_);
    body()->addLayout(form());
    resize(600, sizeHint().height());
    connect(overwrite_, &QCheckBox::toggled, this, &ExportDialog::recheck);
}

void ExportDialog::choosePath() {
    const QString path = choiceOf(format_) == u"pyskl"
                             ? QFileDialog::getSaveFileName(this, u"Export to"_s, u"skeletons.pkl"_s, {}, nullptr,
                                                            QFileDialog::DontConfirmOverwrite)
                             : QFileDialog::getExistingDirectory(this, u"Export into"_s);
    if (!path.isEmpty()) path_->setText(path);
}

ExportRequest ExportDialog::request() const {
    return {.path = path_->text().trimmed(),
            .format = choiceOf(format_),
            .where = where_->text(),
            .overwrite = overwrite_->isChecked()};
}

JobDialog::Trial ExportDialog::trial() const {
    return [asked = request()](const Project&, const Catalog& catalog) {
        return counted(planExport(catalog, asked).size(), u"clip"_s) +
               u", with their labels as they are now, and their splits."_s;
    };
}

void ExportDialog::start(BackgroundWork& work) const {
    work.startExport(request());
}

} // namespace kinelens
