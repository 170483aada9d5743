#include "widgets/annotate/class_dialogs.h"

#include "widgets/annotate/time_strips.h"
#include "widgets/dialogs/dialog_form.h"

#include <QColorDialog>
#include <QComboBox>
#include <QInputDialog>
#include <QPushButton>
#include <QTableWidget>

namespace kinelens {

ClassesDialog::ClassesDialog(Editor& editor, QWidget* parent)
    : EditDialog(u"Classes"_s, editor, parent), table_(addTable({u"name"_s, u"key"_s, u"clips"_s, u"intervals"_s}, 0)) {
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    addButton(u"&Add…"_s, [this, &editor] {
        ask(u"The new class's name"_s, {}, {}, [&editor](const QString& name) {
            editor.perform(u"adding a class"_s, std::bind_back(labelChanges, QStringList(), name));
        });
    });
    addButton(u"&Rename…"_s, [this] { askFor(ClassPart::Name); });
    addButton(u"&Key…"_s, [this] { askFor(ClassPart::Key); });
    addButton(u"&Colour…"_s, [this] { askFor(ClassPart::Colour); });
    addButton(u"&Merge into…"_s, [this] { askFor(ClassPart::MergedInto); });
    connect(table_, &QTableWidget::activated, this, [this] { askFor(ClassPart::Name); });
    connect(&editor.project(), &OpenProject::labelsChanged, this, &ClassesDialog::list);
    say(u"Earlier runs follow a new name or a merge. Ctrl+Z undoes either."_s);
    list();
    resize(600, 460);
}

void ClassesDialog::list() {
    const QMap<QString, ActionClass> keys = classKeys(catalog());
    const QHash<QString, ClassUse> uses = classUses(catalog());
    QList<QStringList> rows;
    for (const ActionClass& entry : catalog().classes())
        rows << QStringList{entry.name, keys.key(entry), QString::number(uses[entry.id].clips),
                            QString::number(uses[entry.id].intervals)};
    fillTable(table_, rows);
    for (int row = 0; const ActionClass& entry : catalog().classes())
        table_->item(row++, 0)->setData(Qt::DecorationRole, classColour(catalog(), entry.id));
}

void ClassesDialog::ask(const QString& question, const QString& start, const QStringList& choices,
                        const std::function<void(const QString&)>& answered) {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(windowTitle());
    dialog->setLabelText(question);
    dialog->setTextValue(start);
    if (!choices.isEmpty()) dialog->setComboBoxItems(choices);
    connect(dialog, &QInputDialog::textValueSelected, this, answered);
    dialog->open();
}

void ClassesDialog::askFor(ClassPart part) {
    if (table_->currentRow() < 0) return;
    const ActionClass entry = catalog().classes().at(table_->currentRow());
    const auto change = [this, part, name = entry.name](const QString& value) {
        editor().perform(u"changing the class "_s + name, std::bind_back(classChanges, name, part, value));
    };
    QStringList others = catalog().classNames();
    others.removeOne(entry.name);
    if (part == ClassPart::Name) ask(u"Its new name"_s, entry.name, {}, change);
    if (part == ClassPart::Key) ask(u"A digit or a letter, or nothing"_s, entry.key, {}, change);
    if (part == ClassPart::MergedInto && !others.isEmpty())
        ask(u"The class that it becomes part of"_s, {}, others, change);
    if (part != ClassPart::Colour) return;
    auto* dialog = new QColorDialog(classColour(catalog(), entry.id), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QColorDialog::colorSelected, this, [change](const QColor& colour) { change(colour.name()); });
    dialog->open();
}

FieldsDialog::FieldsDialog(Editor& editor, QWidget* parent) : EditDialog(u"Fields"_s, editor, parent) {
    QTableWidget* table = addTable({u"name"_s, u"type"_s, u"choices"_s}, 2);
    auto* form = new DialogForm;
    body()->addLayout(form);
    QLineEdit* name = form->addText(u"Name"_s, u"such as: hand"_s);
    QComboBox* type = form->addChoice(u"Type"_s, fieldTypes);
    QLineEdit* choices = form->addText(u"Choices"_s, u"such as: left, right, both"_s);
    connect(type, &QComboBox::currentIndexChanged, choices, [=] { choices->setEnabled(choiceOf(type) == u"choice"); });
    connect(table, &QTableWidget::activated, this, [=](const QModelIndex& index) {
        name->setText(table->item(index.row(), 0)->text());
        choose(type, table->item(index.row(), 1)->text());
        choices->setText(table->item(index.row(), 2)->text());
    });
    const auto change = [&editor](const QString& field, const QString& kind, const QString& listed) {
        editor.perform(u"changing the field "_s + field,
                       [=](const Project&) { return fieldChanges(field, kind, listed); });
    };
    addButton(u"&Add or change"_s, [=] { change(name->text(), choiceOf(type), choices->text()); })->setDefault(true);
    addButton(u"&Remove"_s, [=] {
        for (const int row : selectedRows(table))
            change(table->item(row, 0)->text(), {}, {});
    });
    const auto list = [this, table] {
        QList<QStringList> rows;
        for (const Field& field : catalog().fields())
            rows << QStringList{field.name, field.type, field.choices.join(u", ")};
        fillTable(table, rows);
    };
    connect(&editor.project(), &OpenProject::labelsChanged, this, list);
    list();
    say(u"Clips and intervals can be given each field, in the Label panel."_s);
    name->setFocus();
    resize(520, 400);
}

} // namespace kinelens
