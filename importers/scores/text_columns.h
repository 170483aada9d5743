#pragma once

#include "importers/scores/columns.h"

namespace kinelens {

/// A row for each clip: perhaps its name and its label, and a column for each class.
FileColumns readScoreTable(const QString& path);

/// A line for each clip: its name, its label, or both.
FileColumns readListTable(const QString& path);

/// A line for each class: its name, perhaps after its number.
QStringList readClassList(const QString& path);

} // namespace kinelens
