#pragma once

#include <QMap>
#include <QString>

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
    std::optional<qint64> seed;
    QMap<QString, QString> settings;
    bool resume = false;
};

} // namespace kinelens
