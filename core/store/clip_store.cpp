#include "core/store/clip_store.h"

#include "core/store/state_store.h"

namespace kinelens {

void addClip(const Project& project, const QString& id, const QVariantMap& attributes) {
    Database& database = project.database();
    database.write([&] {
        database.execute("INSERT OR IGNORE INTO clips (id) VALUES (?)", {id});
        for (const auto& [name, value] : attributes.asKeyValueRange())
            database.execute("INSERT OR IGNORE INTO attributes VALUES (?, ?, ?)", {id, name, value});
    });
}

void addStream(const Project& project, const QString& clipId, const StreamInfo& stream) {
    const Source& source = stream.source;
    project.database().execute("INSERT OR IGNORE INTO streams VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                               {clipId, stream.role, stream.kind, source.path, source.format, source.size,
                                source.modifiedMs, source.fingerprint, stream.offsetUs, stream.rate, stream.durationUs,
                                stream.arraysFile, stream.arraysGroup, stream.details});
}

void addMadeStream(const Project& project, const QString& clipId, const StreamInfo& stream) {
    // The video may have been moved on its clock meanwhile. An update keeps the stream's place among the clip's, and
    // spares tracks that were corrected meanwhile.
    project.database().execute(R"(
INSERT INTO streams (clip, role, kind, format, fingerprint, offset_us, rate, duration_us, arrays_file, arrays_group, details)
SELECT clip, ?3, ?4, ?5, ?6, offset_us, rate, ?7, ?8, ?9, ?10 FROM streams WHERE (clip, role) = (?1, ?2)
ON CONFLICT (clip, role) DO UPDATE SET fingerprint = ?6, duration_us = ?7, arrays_file = ?8, arrays_group = ?9, details = ?10
WHERE details ->> 'made_from' = ?2
    AND NOT EXISTS (SELECT * FROM states WHERE (topic, states.clip, state ->> 'stream') = ('tracks', ?1, ?3)))",
                               {clipId, stream.madeFrom(), stream.role, stream.kind, stream.source.format,
                                stream.source.fingerprint, stream.durationUs, stream.arraysFile, stream.arraysGroup,
                                stream.details});
}

void relinkStream(const Project& project, const QString& clipId, const StreamInfo& stream) {
    project.database().execute(
        "UPDATE streams SET source = ?, source_size = ?, source_modified_ms = ?, details = ? "
        "WHERE (clip, role) = (?, ?)",
        {stream.source.path, stream.source.size, stream.source.modifiedMs, stream.details, clipId, stream.role});
}

void alignUntimedStreams(const Project& project) {
    project.database().execute(R"(
UPDATE streams SET rate = video.rate / ?,
    offset_us = round(iif(details ->> 'first_frame' < frames, details ->> 'first_frame', 0) * 1e6 / video.rate)
FROM (SELECT clip, details ->> 'frames' AS frames, (details ->> 'frames') * 1e6 / duration_us AS rate
      FROM streams WHERE kind = 'video') AS video
WHERE streams.clip = video.clip AND kind != 'video' AND streams.rate = 1 AND offset_us = 0 AND details ->> 'untimed'
    AND NOT EXISTS (SELECT * FROM edits WHERE (edits.clip, topic, key) = (streams.clip, 'placement', role)))",
                               {assumedRate});
}

void addToSplit(const Project& project, const Split& split) {
    Database& database = project.database();
    database.write([&] {
        database.execute("INSERT OR IGNORE INTO splits VALUES (?, (SELECT count(*) FROM splits), ?)",
                         {split.name, split.dataset});
        for (const auto& [clip, part] : split.parts.asKeyValueRange())
            database.execute("INSERT OR IGNORE INTO split_members VALUES (?, ?, ?)", {split.name, clip, nameOf(part)});
    });
}

QList<Split> loadSplits(const Project& project) {
    Database& database = project.database();
    QList<Split> splits;
    database.read([&] {
        database.forEach("SELECT name, dataset FROM splits ORDER BY position", {},
                         [&](const auto& row) { splits << Split{.name = row.text(0), .dataset = row.text(1)}; });
        for (Split& split : splits)
            database.forEach("SELECT clip, part FROM split_members WHERE split = ?", {split.name},
                             [&](const auto& row) { split.parts.insert(row.text(0), partNamed(row.text(1))); });
    });
    return splits;
}

QStringList loadSplitNames(const Project& project) {
    QStringList names;
    project.database().forEach("SELECT name FROM splits ORDER BY position", {},
                               [&](const auto& row) { names << row.text(0); });
    return names;
}

} // namespace kinelens
