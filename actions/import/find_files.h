#pragma once

#include "core/jobs/job_context.h"
#include "importers/importer.h"
#include "importers/naming/dataset.h"

#include <QVariantMap>

namespace kinelens {

struct FileMessage {
    QString path;
    QString text;
};

/// A file that an importer claims, and what its name says about it.
struct FoundFile {
    QString path;         ///< Absolute.
    QString relativePath; ///< Below the folder that was imported.
    const Importer* importer = nullptr;
    const Dataset* dataset = nullptr;
    QString name; ///< The id that it asks for.
    QString className;
    bool classFromDataset = false;
    QVariantMap attributes;
};

struct FoundFiles {
    QList<FoundFile> files;
    QList<FileMessage> problems;
    QStringList otherFiles; ///< In the folders, but not recordings.
    QStringList skipped;    ///< On their data set's list of clips to leave out.
    QStringList unmatched;  ///< Recordings that the pattern does not fit.
};

struct ImportRequest {
    QStringList paths; ///< Files, and folders to search.
    QString pattern;
};

/// Finds the recordings and reads their names. It opens only the start of each file, and needs no project.
FoundFiles findFiles(const ImportRequest& request, JobContext& job);

} // namespace kinelens
