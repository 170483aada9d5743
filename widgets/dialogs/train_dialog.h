#pragma once

#include "widgets/dialogs/checked_dialog.h"
#include "widgets/state/background_work.h"

class QComboBox;
class QFormLayout;
class QLineEdit;
class QSpinBox;

namespace kinelens {

class SettingsForm;

/// It starts from the recipe of the run in view, so that training again after mending labels is one click.
class TrainDialog : public CheckedDialog {
    Q_OBJECT

public:
    TrainDialog(OpenProject& project, const BackgroundWork& work, QWidget* parent);

    TrainRequest request() const;

protected:
    void check(int ticket) override;

private:
    QComboBox* addChoice(const QString& label, const QStringList& choices, const QString& none = {});
    QLineEdit* addText(const QString& label, const QString& placeholder);
    void fill(const Recipe& recipe, const QString& earlierName);
    void showModel(const QJsonObject& values);

    OpenProject& project_;
    const BackgroundWork& work_;
    QFormLayout* form_;
    QLineEdit* name_;
    QComboBox* model_;
    QComboBox* preset_;
    QComboBox* input_;
    QComboBox* teacher_;
    QComboBox* init_;
    QLineEdit* where_;
    QComboBox* split_;
    QLineEdit* test_;
    QLineEdit* validation_;
    QSpinBox* seed_;
    SettingsForm* settings_;
};

} // namespace kinelens
