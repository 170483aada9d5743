#pragma once

#include "core/jobs/job_context.h"
#include "importers/events/interval_sheet.h"
#include "importers/importer.h"
#include "importers/naming/dataset.h"

#include <QVariantMap>

namespace kinelens {

struct FileMessage {
    QString path;
    QString text;
};

/// A recording, and what its name says about it.
struct FoundFile {
    QString path;         ///< Absolute. For one of several in a file, the file's path, a slash and its name.
    QString relativePath; ///< Below the folder that was imported.
    QString container;    ///< The file or folder on the disk.
    qint64 bytes = 0;     ///< Its share of that.
    const Importer* importer = nullptr;
    Member member;
    ReadOptions options;
    const Dataset* dataset = nullptr;
    QString name;       ///< The id that it asks for.
    QString streamName; ///< Tells it from its clip's other streams of its kind.
    QString className;
    bool classFromDataset = false;
    QVariantMap attributes;

    QList<SheetRow> intervals;
    QList<RowRange> actionFrames; ///< Where a list says that its class is to be seen.

    QString role() const { return streamName.isEmpty() ? importer->kind : importer->kind + u'-' + streamName; }
    Recording read(const ReadContext& context = {}) const { return member.read(options, context); }
};

struct AnnotationFile {
    QString path;
    Annotations contents;
    double framesPerSecond = 0;
    bool onlyForKnownClips = false;
};

struct FoundFiles {
    QList<FoundFile> files;
    QList<AnnotationFile> annotations;
    QList<FileMessage> problems;
    QList<FoundFile> sheets; ///< Of annotations, and of DVS Gesture's intervals without their recordings.
    QStringList otherFiles;  ///< In the folders, but not recordings.
    QStringList skipped;     ///< On their data set's list of clips to leave out.
    QStringList unmatched;   ///< Recordings that the pattern does not fit.
    QStringList notes;
};

struct ImportRequest {
    QStringList paths; ///< Files, and folders to search.
    QString pattern;
    QString labels; ///< The path of a sheet, or of another file of annotations, for clips that are there.
    ReadOptions options;
};

/// Finds the recordings and reads their names. Of most files it opens only the start. It needs no project.
FoundFiles findFiles(const ImportRequest& request, JobContext& job);

} // namespace kinelens
