#include "widgets/annotate/history_dialog.h"

#include "actions/annotations/describe.h"
#include "widgets/common/theme.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QTableWidget>

namespace kinelens {

HistoryDialog::HistoryDialog(Editor& editor, QWidget* parent)
    : EditDialog(u"History"_s, editor, parent), onlyThisClip_(new QCheckBox(u"Only the clip in &view"_s)) {
    outlineCheckBoxes(onlyThisClip_);
    body()->addWidget(onlyThisClip_);
    table_ = addTable({u"when"_s, u"who"_s, u"clip"_s, u"what"_s}, 3);
    addButton(u"&Revert"_s, [this, &editor] {
        QList<qint64> numbers;
        for (const int row : selectedRows(table_))
            numbers << edits_[row].number;
        editor.perform(u"reverting "_s + counted(numbers.size(), u"edit"_s), std::bind_back(revertChanges, numbers));
    });
    addButton(u"Show &older"_s, [this] {
        most_ *= 3;
        load();
    });
    connect(table_, &QTableWidget::activated, this,
            [this](const QModelIndex& index) { Q_EMIT chosen(edits_[index.row()].change); });
    connect(onlyThisClip_, &QCheckBox::toggled, this, &HistoryDialog::load);
    connect(&editor.project(), &OpenProject::labelsChanged, this, &HistoryDialog::load);
    connect(&editor.current(), &CurrentClip::changed, this, [this] {
        if (onlyThisClip_->isChecked()) load();
    });
    say(u"Revert puts back what the chosen edits replaced. Enter shows an edit's clip."_s);
    load();
    resize(940, 480);
}

void HistoryDialog::load() {
    editor().project().start(
        Lane::Store, {}, this,
        [clip = onlyThisClip_->isChecked() ? editor().current().id() : QString(),
         most = most_](const Project& project, JobContext&) { return loadHistory(project, clip, most); },
        [this](const Result<QList<Edit>>& edits) {
            if (!edits) say(edits.error().message, true);
            edits_ = edits.value_or(QList<Edit>());
            edits_.removeIf([&](const Edit& edit) { return editor().project().hides(edit); });
            QList<QStringList> rows;
            for (const Edit& edit : std::as_const(edits_))
                rows << QStringList{localTimeOf(edit), describeSource(edit), edit.change.clip,
                                    describeEdit(edit, catalog())};
            fillTable(table_, rows);
        });
}

} // namespace kinelens
