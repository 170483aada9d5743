#pragma once

#include "core/split.h"

#include <QMap>

#include <optional>

namespace kinelens {

/// What is left empty takes its default or, with `resume`, what the run began with.
struct TrainRequest {
    QString run;
    QString model;
    QString preset;
    QString input;
    QString where;
    QString split;
    QString test;
    QString validation;
    QString teacher;
    QString init;
    QString samples;
    QString tier;
    std::optional<qint64> seed;
    QMap<QString, QString> settings;
    std::optional<Fold> fold;
    bool resume = false;

    QJsonObject toJson() const;
    /// This request, with what the keys of toJson() give in place of its own. Throws on any other key.
    TrainRequest changedBy(const QJsonObject& changes) const;
};

} // namespace kinelens
