#pragma once

#include "importers/naming/dataset.h"
#include "importers/scores/score_file.h"

namespace kinelens {

/// The clip that a row of scores is of.
struct ScoreRow {
    QString clip;
    QString given;     ///< The label that the files give it: a name, or a column's number.
    QString className; ///< What its label in the project, or else its name, says.
    QVariantMap attributes;
};

struct ScoreRows {
    QList<ScoreRow> rows;
    const Dataset* dataset = nullptr; ///< That reads all of their names.
    bool areNameless = false;
};

/// Joins the rows to the list in `labelFile`, if there is one, and to the project's clips. Throws with examples where
/// they do not match.
ScoreRows joinRows(const ScoreFile& file, const QString& labelFile, const QString& split, const Catalog& catalog);

} // namespace kinelens
