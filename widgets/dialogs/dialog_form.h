#pragma once

#include <QFormLayout>

class QComboBox;
class QLineEdit;
class QSpinBox;

namespace kinelens {

/// Rows of labelled fields, each named after its label, with one signal for a change in any.
class DialogForm : public QFormLayout {
    Q_OBJECT

public:
    using Buttons = QList<std::pair<QString, std::function<void()>>>;

    DialogForm() { setHorizontalSpacing(10); }

    /// With `none`, a first choice that stands for the empty text.
    QComboBox* addChoice(const QString& label, const QStringList& choices, const QString& none = {});
    QLineEdit* addText(const QString& label, const QString& placeholder = {}, const Buttons& buttons = {});
    QSpinBox* addNumber(const QString& label, int lowest, int highest);

Q_SIGNALS:
    void changed();
};

void setChoices(QComboBox* box, const QStringList& choices, const QString& none = {});
/// Empty while the box is disabled.
QString choiceOf(const QComboBox* box);
/// The first choice, if the value is not among them.
void choose(QComboBox* box, const QString& value);

/// "student" gives "student-2" if that is taken, and that gives "student-3".
QString freeName(const QString& wanted, const QStringList& taken);

} // namespace kinelens
