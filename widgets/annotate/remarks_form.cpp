#include "widgets/annotate/remarks_form.h"

#include "widgets/common/plain_text.h"
#include "widgets/common/theme.h"
#include "widgets/dialogs/dialog_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace kinelens {
namespace {

/// The wheel would change the value with each notch.
class ChoiceBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

} // namespace

RemarksForm::RemarksForm(Editor& editor)
    : editor_(editor), form_(new QFormLayout(this)), flag_(new QCheckBox(u"Flag"_s)), note_(makeLine(u"note"_s)) {
    form_->setContentsMargins({});
    note_->setPlaceholderText(u"Note (F3)"_s);
    flag_->setToolTip(u"Find it again with the filter flagged = yes (F4)"_s);
    flag_->setFocusPolicy(Qt::NoFocus);
    outlineCheckBoxes(flag_);
    auto* line = new QHBoxLayout;
    line->addWidget(note_);
    line->addWidget(flag_);
    form_->addRow(line);
    connect(flag_, &QCheckBox::clicked, this, [this](bool flagged) { set(flagField, flagged ? u"yes"_s : QString()); });
    connect(&editor.project(), &OpenProject::labelsChanged, this, &RemarksForm::showValues);
    connect(&editor.current(), &CurrentClip::changed, this, &RemarksForm::showValues);
    connect(&editor.current(), &CurrentClip::selectionChanged, this, &RemarksForm::showValues);
}

RemarksForm::~RemarksForm() {
    std::ignore = attempt([this] { commitTyping(); });
    for (const QObject* line : findChildren<QLineEdit*>())
        line->disconnect(this);
}

QLineEdit* RemarksForm::makeLine(const QString& name) {
    auto* line = new QLineEdit;
    line->setObjectName(name);
    line->setAccessibleName(name);
    connect(line, &QLineEdit::editingFinished, this, &RemarksForm::commitTyping);
    connect(line, &QLineEdit::returnPressed, this, &RemarksForm::editingEnded);
    return line;
}

void RemarksForm::editNote() {
    note_->setFocus();
}

void RemarksForm::toggleFlag() {
    flag_->click();
}

void RemarksForm::set(const QString& name, const QString& value) {
    editor_.perform(u"setting "_s + name, std::bind_back(remarkChanges, subject_.first, subject_.second,
                                                         QMap<QString, QString>{{name, value}}));
}

void RemarksForm::commitTyping() {
    for (QLineEdit* line : findChildren<QLineEdit*>())
        if (line->isModified()) {
            line->setModified(false);
            set(line->objectName(), line->text());
        }
}

void RemarksForm::listFields() {
    commitTyping();
    listed_ = editor_.project().catalog().fields();
    while (form_->rowCount() > 1)
        form_->removeRow(1);
    QWidget* previous = note_;
    for (const Field& field : std::as_const(listed_)) {
        QWidget* control = nullptr;
        if (field.type == u"choice") {
            auto* box = new ChoiceBox;
            box->setObjectName(field.name);
            box->setAccessibleName(field.name);
            connect(box, &QComboBox::activated, this, [this, box] { set(box->objectName(), choiceOf(box)); });
            control = box;
        } else {
            control = makeLine(field.name);
        }
        form_->addRow(plainLabel(field.name), control);
        setTabOrder(std::exchange(previous, control), control);
    }
}

void RemarksForm::showValues() {
    const CurrentClip& current = editor_.current();
    if (const std::pair now(current.id(), current.intervalId()); now != subject_) {
        commitTyping();
        subject_ = now;
    }
    if (listed_ != editor_.project().catalog().fields()) listFields();
    const Clip* clip = current.clip();
    setEnabled(clip != nullptr);
    QJsonObject values;
    if (const Interval* interval = current.interval()) {
        values = interval->fields;
        values[u"note"] = interval->note;
    } else if (clip != nullptr && current.intervalId().isEmpty()) {
        values = clip->fields;
        values[u"note"] = clip->note;
    }
    const auto textOf = [&](const QString& name) { return values.value(name).toVariant().toString(); };
    flag_->setChecked(values.contains(flagField));
    for (QLineEdit* line : findChildren<QLineEdit*>())
        if (!line->isModified()) line->setText(textOf(line->objectName()));
    for (const Field& field : std::as_const(listed_))
        if (auto* box = findChild<QComboBox*>(field.name)) {
            const QString value = textOf(field.name);
            setChoices(box,
                       field.choices +
                           (value.isEmpty() || field.choices.contains(value) ? QStringList() : QStringList{value}),
                       u"none"_s);
            choose(box, value);
        }
}

} // namespace kinelens
