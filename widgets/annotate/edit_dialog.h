#pragma once

#include "widgets/state/editor.h"

#include <QDialog>

class QHBoxLayout;
class QLabel;
class QTableWidget;
class QVBoxLayout;

namespace kinelens {

/// A window beside the main one, whose changes are made at once and can be undone from either.
class EditDialog : public QDialog {
    Q_OBJECT

public:
    EditDialog(const QString& title, Editor& editor, QWidget* parent);

protected:
    Editor& editor() const { return editor_; }
    const Catalog& catalog() const { return editor_.project().catalog(); }
    QVBoxLayout* body() const { return body_; }
    /// Its rows are selected whole, and its cells cannot be edited.
    QTableWidget* addTable(const QStringList& headings, int stretchedColumn);
    QPushButton* addButton(const QString& text, const std::function<void()>& run);
    void say(const QString& text, bool isProblem = false);

private:
    Editor& editor_;
    QVBoxLayout* body_;
    QHBoxLayout* buttons_;
    QLabel* message_;
};

/// The current row keeps its place.
void fillTable(QTableWidget* table, const QList<QStringList>& rows);
QList<int> selectedRows(const QTableWidget* table);

} // namespace kinelens
