#pragma once

#include "core/jobs/job_context.h"
#include "core/store/project.h"
#include "importers/exporter.h"

namespace kinelens {

/// Writes a recording in the format that the path's suffix names.
void convert(Recording recording, const QString& path, const WriteOptions& options);

struct ExportRequest {
    QString path;   ///< A file or a folder, as the format needs.
    QString format; ///< One of exportFormats(). With none, the one that alone has the path's suffix, and otherwise npy.
    QString where;
    bool overwrite = false;
    bool whole = false; ///< A data set's clips are not cut at their intervals.
    QString tier;       ///< Of those. By default the one that has most.
};

struct ExportFormat {
    QString name;
    QString title;
    QString suffix; ///< Empty if it is a folder.
    bool isDataSet; ///< Otherwise it holds only labels and intervals.
    QString kind;   ///< Of the streams in a data set. Empty for all.
};

Registry<ExportFormat>& exportFormats();

/// The clips, or pieces of them, that the request would write. Throws if there are none, or if something is in the way.
Catalog planExport(const Catalog& catalog, const ExportRequest& request);

struct ExportResult {
    qsizetype clips = 0;
    QStringList losses; ///< What the format could not hold.
};

/// Writes a data set or annotations, with the labels as they are now.
ExportResult exportClips(const Project& project, const ExportRequest& request, JobContext& job);

} // namespace kinelens
