#pragma once

#include "widgets/annotate/edit_dialog.h"

class QCheckBox;

namespace kinelens {

/// Who changed what and when. Any change can be reverted.
class HistoryDialog : public EditDialog {
    Q_OBJECT

public:
    HistoryDialog(Editor& editor, QWidget* parent);

Q_SIGNALS:
    void chosen(const kinelens::Change& change);

private:
    void load();

    QCheckBox* onlyThisClip_;
    QTableWidget* table_ = nullptr;
    QList<Edit> edits_;
    qint64 most_ = 300;
};

} // namespace kinelens
