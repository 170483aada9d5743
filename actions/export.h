#pragma once

#include "core/jobs/job_context.h"
#include "core/store/project.h"
#include "importers/exporter.h"

namespace kinelens {

/// Writes a recording in the format that the path's suffix names.
void convert(Recording recording, const QString& path, const WriteOptions& options);

struct ExportRequest {
    QString path;   ///< A file for pyskl, and otherwise a folder.
    QString format; ///< One of exportFormats(). With none, pyskl for a path that ends in .pkl, and otherwise npy.
    QString where;
    bool overwrite = false;
};

QStringList exportFormats();

/// The clips that the request would write. Throws if there are none, or if something is in the way.
QList<const Clip*> planExport(const Catalog& catalog, const ExportRequest& request);

/// Writes skeletons with their labels as they are now, and their splits. Returns how many.
qsizetype exportClips(const Project& project, const ExportRequest& request, JobContext& job);

} // namespace kinelens
