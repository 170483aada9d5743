#pragma once

#include "core/registry.h"

#include <QJsonArray>
#include <QJsonObject>

namespace kinelens {

/// The rows of a sweep. See resources/sweeps.
struct Comparison {
    QString name;
    QString title;
    /// Each has a "name", and either the runs to "fuse" or the changes to the sweep's base request. They can refer to
    /// earlier rows by name, and to their parts. One that goes "by" an attribute is tabulated for each of its values.
    QJsonArray rows;
};

const Registry<Comparison>& comparisons();

/// By its name, or by the path of its file.
Comparison comparisonNamed(const QString& nameOrPath);

/// One way to set every varied key.
struct Variation {
    QString title; ///< "input=bone, rate=0.01"
    QJsonObject changes;
};

/// Every combination of the values in texts such as "rate=0.01,0.003". Semicolons part values that hold commas.
QList<Variation> variationsOf(const QStringList& varied);

} // namespace kinelens
