#pragma once

#include "importers/skeleton/joint_columns.h"

namespace kinelens {

/// `levels` names a column from the top down: the scorer, the animal if there are several, the body part, the field.
void addDeepLabCutColumn(JointColumns& columns, qsizetype column, const QStringList& levels);

Capture finishDeepLabCut(JointColumns& columns);

} // namespace kinelens
