#pragma once

#include "widgets/state/editor.h"

#include <QWidget>

class QCheckBox;
class QFormLayout;
class QLineEdit;

namespace kinelens {

/// The note, flag and typed fields of the selected interval, or else of the clip.
class RemarksForm : public QWidget {
    Q_OBJECT

public:
    explicit RemarksForm(Editor& editor);
    ~RemarksForm() override;

    void editNote();
    void toggleFlag();

Q_SIGNALS:
    void editingEnded();

private:
    QLineEdit* makeLine(const QString& name);
    void listFields();
    void showValues();
    void set(const QString& name, const QString& value);
    /// What was typed goes to what was in view then.
    void commitTyping();

    Editor& editor_;
    QFormLayout* form_;
    QCheckBox* flag_;
    QLineEdit* note_;
    QList<Field> listed_;
    std::pair<QString, QString> subject_; ///< The clip and the interval.
};

} // namespace kinelens
