#pragma once

#include "actions/results/run_classes.h"
#include "actions/results/score_rows.h"

namespace kinelens {

/// What the columns of some scores stand for.
struct ColumnClasses {
    ClassList classes;
    QMap<QString, QString> named; ///< Classes that an earlier import could only number, with their names.
    QStringList notes;
};

/// `source` is a data set or a file of names, if the user gave one. It also gives each row its class. Throws where the
/// labels disagree with the clips' own, or the scores with the order that was found.
ColumnClasses classifyColumns(const ScoreFile& file, ScoreRows& joined, const QString& source, const Catalog& catalog);

} // namespace kinelens
