#pragma once

#include "models/model.h"

#include <QWidget>

class QFormLayout;

namespace kinelens {

/// An editor for each setting that a model declares.
class SettingsForm : public QWidget {
    Q_OBJECT

public:
    explicit SettingsForm(QWidget* parent = nullptr);

    void showSettings(const Model& model, const QJsonObject& preset, const QJsonObject& values);
    /// A fine-tuned run takes some settings from its parent.
    void hideInherited(bool hidden);
    /// Those that differ from the preset, as --set takes them.
    QMap<QString, QString> changes() const;

Q_SIGNALS:
    void changed();

private:
    struct Row {
        Setting setting;
        QString presetText;
        QWidget* editor;
        std::function<QString()> text;
    };

    QFormLayout* form_;
    QList<Row> rows_;
};

} // namespace kinelens
