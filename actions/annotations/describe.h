#pragma once

#include "core/change.h"

namespace kinelens {

/// "1:02.500"
QString clockText(qint64 timeUs, int decimals = 3);

/// A thing as the change has it, in a few words: "walk, 0:02.100 to 0:04.000".
QString describeState(const Change& change, const Catalog& catalog);
/// "label: walk → run"
QString describeEdit(const Edit& edit, const Catalog& catalog);
/// Its author, and whether it came from a file or a model.
QString describeSource(const Edit& edit);
QString localTimeOf(const Edit& edit);

} // namespace kinelens
