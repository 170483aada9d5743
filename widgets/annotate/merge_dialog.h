#pragma once

#include "actions/annotations/merge_copies.h"
#include "widgets/annotate/edit_dialog.h"

class QLineEdit;

namespace kinelens {

/// Compares with another copy or merges it, and lists the disagreements side by side to be settled.
class MergeDialog : public EditDialog {
    Q_OBJECT

public:
    MergeDialog(Editor& editor, QWidget* parent);

Q_SIGNALS:
    void chosen(const kinelens::Change& change);

private:
    void merge(bool dryRun);
    void settle(bool takeTheirs);
    void load();

    QLineEdit* folder_ = nullptr;
    QTableWidget* table_ = nullptr;
    QList<Dispute> disputes_;
};

} // namespace kinelens
