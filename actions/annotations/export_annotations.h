#pragma once

#include "actions/export.h"

namespace kinelens {

/// The name of the format that has a row for each frame.
inline constexpr auto frameTableName = "frames"_L1;

/// Writes the clips' labels and intervals in one of annotationWriters(), or as that table. Returns a sentence for each
/// kind of thing that the format could not hold.
QStringList exportAnnotations(const Project& project, const Catalog& catalog, const QString& format,
                              const QString& path, JobContext& job);

} // namespace kinelens
