#pragma once

#include <QJsonObject>
#include <QStringList>

namespace kinelens {

/// One typed setting of a model. The train dialog, --set and --help are all made from these.
struct Setting {
    enum class Type : quint8 { Integer, Real, Switch, Choice, Integers, Place };

    QString name;
    QString help;
    Type type = Type::Real;
    double lowest = 0;
    double highest = 0;
    QStringList choices;
    bool inherited = false; ///< Weights depend on it, so a fine-tuned run takes it from its parent.

    /// Throws UsageError, naming what is allowed.
    QJsonValue parse(const QString& text) const;
    QString allowed() const;
    static QString format(const QJsonValue& value);
};

/// The same, marked as inherited.
QList<Setting> inherited(QList<Setting> settings);

std::vector<std::int64_t> integersOf(const QJsonValue& list);

} // namespace kinelens
