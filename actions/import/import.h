#pragma once

#include "actions/import/find_files.h"
#include "core/store/project.h"

#include <QLockFile>

namespace kinelens {

struct ImportResult {
    qsizetype added = 0;     ///< Recordings.
    qsizetype clips = 0;     ///< That those went to.
    qsizetype intervals = 0; ///< New ones, each of which is also a clip.
    qsizetype annotated = 0; ///< New intervals from files of annotations.
    qsizetype bareClips = 0; ///< New clips that only those know.
    qsizetype alreadyThere = 0;
    qsizetype relinked = 0; ///< Of those, the videos that had gone missing.
    qsizetype labelled = 0; ///< Clips that got a label.
    QStringList datasets;
    QStringList unmatched;       ///< Names in files of annotations that fit no one clip.
    QList<FileMessage> problems; ///< Files that did not come in, and why.
    QList<FileMessage> repairs;  ///< Files that did, and what was amiss in them.

    QString summary() const;
};

/// Adds the clips, labels, attributes and splits that the project lacks, and changes none that it has. A bad file is
/// listed, and the rest still come in.
ImportResult importFiles(const Project& project, const FoundFiles& found, JobContext& job);

struct ReadFile {
    QString format;
    Recording recording;
    QString clip;
    QStringList clips; ///< All that the file holds.
};

/// Reads the named clip of a file or folder, or else its first, with no project. Errors name the file.
ReadFile readRecording(const QString& path, const ReadOptions& options = {}, const QString& clip = {},
                       const ReadContext& context = {});

/// Two imports at once could give one id to two recordings, and clear away each other's growing arrays.
std::unique_ptr<QLockFile> waitForImports(const Project& project, JobContext& job);

} // namespace kinelens
