#include "widgets/annotate/merge_dialog.h"

#include "actions/annotations/describe.h"
#include "widgets/common/plain_text.h"
#include "widgets/dialogs/dialog_form.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QTableWidget>

namespace kinelens {

MergeDialog::MergeDialog(Editor& editor, QWidget* parent) : EditDialog(u"Other copies"_s, editor, parent) {
    auto* form = new DialogForm;
    const auto browse = [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, u"The other copy"_s); !folder.isEmpty())
            folder_->setText(folder);
    };
    folder_ = form->addText(
        u"The other copy"_s, u"its project folder, which is only read"_s,
        {{u"Choose…"_s, browse}, {u"&Compare"_s, [this] { merge(true); }}, {u"&Merge"_s, [this] { merge(false); }}});
    body()->addLayout(form);
    body()->addWidget(headingLabel(u"Disagreements"_s));
    table_ = addTable({u"clip"_s, u"ours"_s, u"by"_s, u"theirs"_s, u"by"_s}, 1);
    table_->horizontalHeader()->setSectionResizeMode(3, QHeaderView::Stretch);
    addButton(u"Keep &ours"_s, [this] { settle(false); });
    addButton(u"Take &theirs"_s, [this] { settle(true); });
    connect(table_, &QTableWidget::itemSelectionChanged, this, [this] {
        if (const QList<int> rows = selectedRows(table_);
            rows.size() == 1 && rows.first() < disputes_.size() && isActiveWindow())
            Q_EMIT chosen(disputes_[rows.first()].ours);
    });
    connect(&editor.project(), &OpenProject::labelsChanged, this, &MergeDialog::load);
    say(u"Compare gives Cohen's kappa, and changes nothing. Until a disagreement is settled, ours stands."_s);
    load();
    folder_->setFocus();
    resize(940, 460);
}

void MergeDialog::merge(bool dryRun) {
    Editor* owner = &editor();
    // The merge is undoable even if this window closes meanwhile.
    owner->project().start(
        Lane::Import, dryRun ? QString() : u"Merge a copy"_s, owner,
        [folder = folder_->text().trimmed(), dryRun](const Project& project, JobContext&) {
            return mergeCopy(project, folder, dryRun);
        },
        [owner, dryRun, self = QPointer(this)](const Result<MergeResult>& result) {
            if (result && !dryRun) owner->adopt(u"merging a copy"_s, result->undoing);
            owner->project().refresh();
            if (!result)
                Q_EMIT owner->project().failed(result.error().message);
            else if (self)
                self->say((dryRun ? u"A merge would bring "_s : u"Merged: "_s) + result->summary().join(u'\n'));
        });
}

void MergeDialog::settle(bool takeTheirs) {
    QStringList ids;
    for (const int row : selectedRows(table_))
        ids << disputes_[row].id;
    editor().perform(u"settling "_s + counted(ids.size(), u"disagreement"_s),
                     std::bind_back(settleChanges, ids, takeTheirs));
}

void MergeDialog::load() {
    editor().project().start(
        Lane::Store, {}, this, [](const Project& project, JobContext&) { return loadDisputes(project); },
        [this](const Result<QList<Dispute>>& disputes) {
            if (!disputes) say(disputes.error().message, true);
            disputes_ = disputes.value_or(QList<Dispute>());
            QList<QStringList> rows;
            for (const Dispute& one : std::as_const(disputes_))
                rows << QStringList{one.ours.clip, describeState(one.ours, catalog()), one.ourAuthor,
                                    describeState(one.theirs, catalog()), one.theirAuthor};
            table_->clearSelection();
            fillTable(table_, rows);
        });
}

} // namespace kinelens
