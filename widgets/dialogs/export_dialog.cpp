#include "widgets/dialogs/export_dialog.h"

#include "widgets/common/theme.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>

namespace kinelens {

ExportDialog::ExportDialog(OpenProject& project, BackgroundWork& work, QWidget* parent)
    : JobDialog(u"Export"_s, u"Export"_s, project, work, parent),
      format_(form()->addChoice(u"Format"_s, exportFormats().names())),
      path_(form()->addText(u"To"_s, u"a file or a folder, as the format needs"_s,
                            {{u"Choose…"_s, [this] { choosePath(); }}})),
      where_(form()->addText(u"Clips"_s, u"all, or a query: subject in (2, 4)"_s)),
      tier_(form()->addText(u"Cut at tier"_s, u"the one with most intervals"_s)),
      whole_(new QCheckBox(u"Keep clips whole, and do not cut them at their intervals"_s)),
      overwrite_(new QCheckBox(u"Allow overwriting"_s)) {
    for (const ExportFormat& format : exportFormats())
        format_->setItemText(
            format_->findData(format.name),
            u"%1 (%2)"_s.arg(format.title, format.suffix.isEmpty() ? u"a folder"_s : u'.' + format.suffix));
    for (QCheckBox* box : {whole_, overwrite_}) {
        outlineCheckBoxes(box);
        form()->addRow(QString(), box);
        connect(box, &QCheckBox::toggled, this, &ExportDialog::recheck);
    }
    connect(format_, &QComboBox::currentIndexChanged, this, [this] {
        whole_->setEnabled(exportFormats().get(choiceOf(format_)).isDataSet);
        tier_->setEnabled(whole_->isEnabled());
    });
    whole_->setEnabled(false);
    tier_->setEnabled(false);
    choose(format_, u"sheet"_s);
    body()->addLayout(form());
    resize(600, sizeHint().height());
}

void ExportDialog::choosePath() {
    const QString suffix = exportFormats().get(choiceOf(format_)).suffix;
    const QString path = !suffix.isEmpty()
                             ? QFileDialog::getSaveFileName(this, u"Export to"_s, u"export."_s + suffix, {}, nullptr,
                                                            QFileDialog::DontConfirmOverwrite)
                             : QFileDialog::getExistingDirectory(this, u"Export into"_s);
    if (!path.isEmpty()) path_->setText(path);
}

ExportRequest ExportDialog::request() const {
    return {.path = path_->text().trimmed(),
            .format = choiceOf(format_),
            .where = where_->text(),
            .overwrite = overwrite_->isChecked(),
            .whole = whole_->isChecked(),
            .tier = tier_->text().trimmed()};
}

JobDialog::Trial ExportDialog::trial() const {
    return [asked = request()](const Project&, const Catalog& catalog) {
        return counted(planExport(catalog, asked).clips().size(),
                       exportFormats().get(asked.format).isDataSet ? u"sample"_s : u"clip"_s) +
               u", with their labels as they are now."_s;
    };
}

void ExportDialog::start(BackgroundWork& work) const {
    work.startExport(request());
}

} // namespace kinelens
