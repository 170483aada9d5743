#include "core/store/project_part.h"

#include "core/files.h"
#include "core/store/clip_store.h"
#include "core/video/frame_files.h"

namespace kinelens {
namespace {

void keepOnly(Database& database, const QList<Clip>& clips) {
    database.write([&] {
        database.executeScript("CREATE TEMP TABLE kept (clip TEXT, role TEXT, PRIMARY KEY (clip, role))");
        for (const Clip& clip : clips)
            for (const StreamInfo& stream : clip.streams)
                database.execute("INSERT INTO kept VALUES (?, ?)", {clip.id, stream.role});
        database.executeScript(R"(
PRAGMA defer_foreign_keys = ON;
DELETE FROM edits;
DELETE FROM runs;
DELETE FROM streams WHERE NOT EXISTS (SELECT * FROM kept WHERE (kept.clip, kept.role) = (streams.clip, streams.role));
DELETE FROM attributes WHERE clip NOT IN (SELECT clip FROM kept);
DELETE FROM intervals WHERE clip NOT IN (SELECT clip FROM kept);
DELETE FROM split_members WHERE clip NOT IN (SELECT clip FROM kept);
DELETE FROM states WHERE clip NOT IN (SELECT clip FROM kept);
)");
    });
    // Nothing points to the others now, and the check of that would read whole tables for each.
    database.executeScript("PRAGMA foreign_keys = OFF; DELETE FROM clips WHERE id NOT IN (SELECT clip FROM kept);"
                           "PRAGMA foreign_keys = ON");
}

/// Returns the copy of the stream's file, or of its folder of frames.
QString copyMedia(const StoredStream& stored, const QString& folder) {
    const QFileInfo source(stored.existingFile());
    QString copy = folder + u'/' + source.fileName();
    if (!source.isDir())
        copyFile(source.filePath(), copy);
    else
        for (const QString& name : FrameFiles::of(stored).names)
            copyFile(source.filePath() + u'/' + name, copy + u'/' + name);
    return copy;
}

} // namespace

Project copyPart(const Project& project, const QList<Clip>& clips, const QString& folder, JobContext& job) {
    makeFolder(folder);
    project.database().execute("VACUUM INTO ?", {folder + u"/project.sqlite"_s});
    Project part = Project::open(folder);
    keepOnly(part.database(), clips);
    QMap<QString, QSet<QString>> groups;
    qsizetype copies = 0;
    part.database().write([&] {
        for (qsizetype done = 0; const Clip& clip : clips) {
            job.stopIfCancelled();
            job.report({.stage = u"Copying clips"_s, .done = done++, .total = clips.size()});
            for (StreamInfo stream : clip.streams) {
                groups[stream.arraysFile] << stream.arraysGroup;
                if (!stream.details.contains(fileKey)) continue;
                stream.details[fileKey] =
                    copyMedia(project.storedStream(stream), part.folder() + u"/media/%1"_s.arg(++copies));
                stream.details = part.detailsToStore(stream.details);
                relinkStream(part, clip.id, stream);
            }
        }
    });
    part.database().executeScript("VACUUM"); // what was deleted would otherwise stay in the file
    for (qsizetype done = 0; const auto& [file, kept] : groups.asKeyValueRange()) {
        job.stopIfCancelled();
        job.report({.stage = u"Copying arrays"_s, .done = done++, .total = groups.size()});
        project.arrays().copyTo(part.arrays(), file, kept);
    }
    return part;
}

} // namespace kinelens
