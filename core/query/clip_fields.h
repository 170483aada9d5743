#pragma once

#include "core/query/query.h"
#include "core/runs/run_results.h"

namespace kinelens {

/// What queries can ask about a catalog's clips, by their index. With a run's results they can also ask about
/// `prediction`, `confidence`, `correct` and `set`. Both must outlive the fields.
QueryFields clipFields(const Catalog& catalog, const RunResults* results = nullptr);

/// The fields that a table of the clips shows after their ids and labels: those that any clip has.
QStringList columnsOf(const Catalog& catalog);

/// A field's value as a table shows it.
QString displayText(const QVariant& value);

/// The names that an attribute cannot take.
QStringList builtInFieldNames();

QList<const Clip*> selectClips(const Catalog& catalog, const QString& query, const RunResults* results = nullptr);

} // namespace kinelens
