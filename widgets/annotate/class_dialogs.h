#pragma once

#include "actions/annotations/class_edits.h"
#include "widgets/annotate/edit_dialog.h"

namespace kinelens {

class ClassesDialog : public EditDialog {
public:
    ClassesDialog(Editor& editor, QWidget* parent);

private:
    void list();
    /// With choices, one of those.
    void ask(const QString& question, const QString& start, const QStringList& choices,
             const std::function<void(const QString&)>& answered);
    void askFor(ClassPart part);

    QTableWidget* table_;
};

class FieldsDialog : public EditDialog {
public:
    FieldsDialog(Editor& editor, QWidget* parent);
};

} // namespace kinelens
