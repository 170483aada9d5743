#pragma once

#include "actions/import/find_files.h"

namespace kinelens {

/// Takes labels and attributes from a CSV file that has a column of clips or files, and one named label or class.
void applyLabelTable(FoundFiles& found, const QString& path);

} // namespace kinelens
