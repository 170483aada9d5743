#include "widgets/dialogs/settings_form.h"

#include "widgets/common/plain_text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace kinelens {

SettingsForm::SettingsForm(QWidget* parent) : QWidget(parent), form_(new QFormLayout(this)) {
    form_->setVerticalSpacing(4);
}

void SettingsForm::showSettings(const Model& model, const QJsonObject& preset, const QJsonObject& values) {
    rows_.clear();
    while (form_->rowCount() > 0)
        form_->removeRow(0);
    for (const Setting& setting : model.settings()) {
        Row row{.setting = setting, .presetText = Setting::format(preset[setting.name])};
        const QString text = values.contains(setting.name) ? Setting::format(values[setting.name]) : row.presetText;
        const QStringList choices =
            setting.type == Setting::Type::Switch ? QStringList{u"no"_s, u"yes"_s} : setting.choices;
        if (choices.isEmpty()) {
            auto* edit = new QLineEdit(text);
            connect(edit, &QLineEdit::textChanged, this, &SettingsForm::changed);
            row.editor = edit;
            row.text = [edit] { return edit->text(); };
        } else {
            auto* box = new QComboBox;
            box->addItems(choices);
            box->setCurrentText(text);
            connect(box, &QComboBox::currentIndexChanged, this, &SettingsForm::changed);
            row.editor = box;
            row.text = [box] { return box->currentText(); };
        }
        row.editor->setObjectName(setting.name);
        QLabel* label = plainLabel(setting.name);
        for (QWidget* part : {row.editor, static_cast<QWidget*>(label)})
            part->setToolTip(plainToolTip(u"%1.\nIt takes %2."_s.arg(setting.help, setting.allowed())));
        form_->addRow(label, row.editor);
        rows_ << row;
    }
}

void SettingsForm::hideInherited(bool hidden) {
    for (const Row& row : std::as_const(rows_))
        form_->setRowVisible(row.editor, !(hidden && row.setting.inherited));
}

QMap<QString, QString> SettingsForm::changes() const {
    QMap<QString, QString> different;
    for (const Row& row : rows_)
        if (form_->isRowVisible(row.editor) && row.text() != row.presetText) different[row.setting.name] = row.text();
    return different;
}

} // namespace kinelens
