#include "widgets/dialogs/dialog_form.h"

#include "core/text.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QSpinBox>

namespace kinelens {

QComboBox* DialogForm::addChoice(const QString& label, const QStringList& choices, const QString& none) {
    auto* box = new QComboBox;
    box->setObjectName(label);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(16);
    setChoices(box, choices, none);
    addRow(label, box);
    connect(box, &QComboBox::currentIndexChanged, this, &DialogForm::changed);
    return box;
}

QLineEdit* DialogForm::addText(const QString& label, const QString& placeholder, const Buttons& buttons) {
    auto* edit = new QLineEdit;
    edit->setObjectName(label);
    edit->setAccessibleName(label);
    edit->setPlaceholderText(placeholder);
    auto* line = new QHBoxLayout;
    line->addWidget(edit);
    for (const auto& [text, run] : buttons) {
        auto* button = new QPushButton(text);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, run);
        line->addWidget(button);
    }
    addRow(label, line);
    connect(edit, &QLineEdit::textChanged, this, &DialogForm::changed);
    return edit;
}

QSpinBox* DialogForm::addNumber(const QString& label, int lowest, int highest) {
    auto* box = new QSpinBox;
    box->setObjectName(label);
    box->setRange(lowest, highest);
    addRow(label, box);
    connect(box, &QSpinBox::valueChanged, this, &DialogForm::changed);
    return box;
}

void setChoices(QComboBox* box, const QStringList& choices, const QString& none) {
    box->clear();
    if (!none.isEmpty()) box->addItem(none);
    for (const QString& choice : choices)
        box->addItem(choice, choice);
}

QString choiceOf(const QComboBox* box) {
    return box->isEnabled() ? box->currentData().toString() : QString();
}

void choose(QComboBox* box, const QString& value) {
    box->setCurrentIndex(std::max(0, box->findData(value)));
}

QString freeName(const QString& wanted, const QStringList& taken) {
    static const QRegularExpression number(uR"(-\d+$)"_s);
    const QString stem = QString(wanted).remove(number);
    QString name = wanted;
    for (int count = 2; taken.contains(name); ++count)
        name = stem + u'-' + QString::number(count);
    return name;
}

} // namespace kinelens
