#pragma once

#include "actions/train/train_request.h"
#include "widgets/dialogs/dialog_form.h"
#include "widgets/state/open_project.h"

namespace kinelens {

class SettingsForm;

/// The fields that say how to train: rows added to a form, and the model's settings beside it.
class RecipeFields : public QObject {
public:
    RecipeFields(const OpenProject& project, DialogForm* form, QObject* parent);

    /// The form under its heading, and the settings.
    QLayout* columns(const QString& heading) const;
    void fill(const Recipe& recipe);
    /// For when something else names the models and their inputs.
    void setModelOpen(bool open) const;

    /// It has no name.
    TrainRequest request() const;

private:
    void showModel(const QJsonObject& values);

    DialogForm* form_;
    QComboBox* model_;
    QComboBox* preset_;
    QComboBox* input_;
    QComboBox* teacher_;
    QComboBox* init_;
    QLineEdit* where_;
    QComboBox* samples_;
    QComboBox* split_;
    QLineEdit* test_;
    QLineEdit* validation_;
    QSpinBox* seed_;
    SettingsForm* settings_;
};

} // namespace kinelens
