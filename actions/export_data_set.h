#pragma once

#include "actions/export.h"

namespace kinelens {

/// Writes the samples' recordings and labels in a format that is not one of annotations. Returns what it left out.
QStringList exportDataSet(const Project& project, const Catalog& samples, const ExportFormat& format,
                          const QString& path, JobContext& job);

} // namespace kinelens
