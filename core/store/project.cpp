#include "core/store/project.h"

#include "core/files.h"

#include <QDir>

namespace kinelens {
namespace {

constexpr auto databaseName = "project.sqlite"_L1;
constexpr auto importedFromKey = "imported_from"_L1;
constexpr int applicationId = 0x4B4C4E53; // "KLNS"

/// Each script leads to the next version of the format.
constexpr std::array schema{R"(
CREATE TABLE classes (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, position INTEGER NOT NULL, dataset TEXT);
CREATE TABLE clips (
    id TEXT PRIMARY KEY NOT NULL, label TEXT REFERENCES classes, imported_label TEXT REFERENCES classes,
    last_edit TEXT REFERENCES edits);
CREATE TABLE attributes (
    clip TEXT NOT NULL REFERENCES clips, name TEXT NOT NULL, value, PRIMARY KEY (clip, name)) WITHOUT ROWID;
CREATE TABLE streams (
    clip TEXT NOT NULL REFERENCES clips, role TEXT NOT NULL, kind TEXT NOT NULL,
    source TEXT, format TEXT, source_size INTEGER, source_modified_ms INTEGER, fingerprint TEXT,
    offset_us INTEGER NOT NULL, rate REAL NOT NULL, duration_us INTEGER NOT NULL,
    arrays_file TEXT, arrays_group TEXT, details TEXT NOT NULL, PRIMARY KEY (clip, role));
CREATE TABLE edits (
    id TEXT PRIMARY KEY, clip TEXT NOT NULL REFERENCES clips, label TEXT REFERENCES classes, author TEXT,
    time TEXT NOT NULL, origin TEXT NOT NULL, prediction_shown INTEGER NOT NULL, replaces TEXT REFERENCES edits);
CREATE INDEX edits_by_clip ON edits (clip);
CREATE TABLE splits (name TEXT PRIMARY KEY, position INTEGER NOT NULL, dataset TEXT);
CREATE TABLE split_members (
    split TEXT NOT NULL REFERENCES splits, clip TEXT NOT NULL REFERENCES clips, part TEXT NOT NULL,
    PRIMARY KEY (split, clip)) WITHOUT ROWID;
CREATE TABLE runs (
    name TEXT PRIMARY KEY, folder TEXT NOT NULL UNIQUE COLLATE NOCASE, model TEXT, state TEXT NOT NULL,
    created TEXT NOT NULL, changed TEXT NOT NULL);
)",
                            R"(
CREATE TABLE intervals (
    id TEXT PRIMARY KEY, clip TEXT NOT NULL REFERENCES clips, tier TEXT NOT NULL, label TEXT REFERENCES classes,
    begin_us INTEGER NOT NULL, end_us INTEGER NOT NULL);
CREATE INDEX intervals_by_clip ON intervals (clip);
)",
                            R"(
ALTER TABLE classes ADD COLUMN details TEXT;
ALTER TABLE intervals ADD COLUMN details TEXT;
ALTER TABLE intervals ADD COLUMN origin TEXT NOT NULL DEFAULT 'file';
ALTER TABLE clips ADD COLUMN model TEXT;
ALTER TABLE clips DROP COLUMN last_edit;
CREATE TABLE states (topic TEXT NOT NULL, clip TEXT REFERENCES clips, key TEXT, state TEXT NOT NULL);
CREATE INDEX states_by_thing ON states (topic, clip, key);
ALTER TABLE edits RENAME TO label_edits;
CREATE TABLE edits (
    id TEXT PRIMARY KEY, topic TEXT NOT NULL, clip TEXT REFERENCES clips, key TEXT, before TEXT, after TEXT,
    author TEXT, time TEXT NOT NULL, origin TEXT NOT NULL, prediction_shown INTEGER NOT NULL, replaces TEXT);
CREATE INDEX edits_by_thing ON edits (clip, topic, key);
INSERT INTO edits
    SELECT edit.id, 'label', edit.clip, NULL, iif(earlier.label IS NULL, NULL, json_object('label', earlier.label)),
        iif(edit.label IS NULL, NULL, json_object('label', edit.label)), edit.author, edit.time, edit.origin,
        edit.prediction_shown, edit.replaces
    FROM label_edits AS edit LEFT JOIN label_edits AS earlier ON earlier.id = edit.replaces ORDER BY edit.rowid;
UPDATE label_edits SET replaces = NULL;
DROP TABLE label_edits;
INSERT INTO edits
    SELECT id, 'interval', clip, id, NULL, json_object('tier', tier, 'label', label, 'begin_us', begin_us, 'end_us', end_us),
        NULL, strftime('%Y-%m-%dT%H:%M:%fZ'), 'file', 0, NULL FROM intervals;
)"};
constexpr int schemaVersion = schema.size();

void prepare(Database& database) {
    const auto version = [&] { return database.scalar("PRAGMA user_version").toInt(); };
    if (database.scalar("SELECT count(*) FROM sqlite_schema").toInt() > 0 &&
        database.scalar("PRAGMA application_id").toInt() != applicationId)
        fail(u"it belongs to another program"_s);
    if (version() < schemaVersion)
        database.write([&] {
            for (int next = version(); next < schemaVersion; ++next) { // another process may have been first
                database.executeScript(schema.at(next));
                database.executeScript(qPrintable(
                    u"PRAGMA application_id = %1; PRAGMA user_version = %2"_s.arg(applicationId).arg(next + 1)));
            }
        });
    if (version() > schemaVersion)
        fail(u"a newer Kinelens made it (format %1; this one reads up to %2)"_s.arg(version()).arg(schemaVersion));
}

} // namespace

Project::Project(const QString& folder, bool create)
    : folder_(QDir(folder).absolutePath()), arrays_(folder_ + u"/arrays"_s) {
    const QString path = QDir(folder_).filePath(databaseName);
    const auto opened = attempt([&] {
        database_ = std::make_unique<Database>(path, create);
        prepare(*database_);
    });
    if (!opened) fail(u"Cannot open %1: %2."_s.arg(path, opened.error().message));
}

Project Project::open(const QString& folder) {
    if (!existsAt(folder)) fail(u"%1 is not a Kinelens project: it has no %2."_s.arg(folder, databaseName));
    return {folder, false};
}

Project Project::openOrCreate(const QString& folder) {
    makeFolder(folder);
    return {folder, true};
}

bool Project::existsAt(const QString& folder) {
    return QFileInfo(QDir(folder).filePath(databaseName)).isFile();
}

StoredStream Project::storedStream(const StreamInfo& stream) const {
    StoredStream stored{
        .details = stream.details,
        .arrays = arrays_.reader(stream.arraysFile, stream.arraysGroup),
        .cache = Cache(folder_ + u"/cache"_s, u"%1 %2 %3"_s.arg(stream.kind, stream.arraysFile, stream.arraysGroup)),
        .rate = stream.rate,
        .corrections = stream.corrections};
    if (!stream.details.contains(fileKey)) return stored;
    stored.details[fileKey] = QDir::cleanPath(QDir(folder_).filePath(stream.details[fileKey].toString()));
    if (!stored.fileIsThere()) stored.details[fileKey] = stream.details[importedFromKey];
    return stored;
}

std::shared_ptr<Stream> Project::openStream(const StreamInfo& stream) const {
    const std::shared_ptr<Stream> whole = streamKinds().get(stream.kind).open(storedStream(stream));
    return stream.cut ? whole->cut(*stream.cut) : whole;
}

QJsonObject Project::detailsToStore(QJsonObject details) const {
    if (const QString path = details.value(fileKey).toString(); !path.isEmpty()) {
        details[importedFromKey] = path;
        details[fileKey] = QDir(folder_).relativeFilePath(path);
    }
    return details;
}

qint64 Project::outsideChanges() const {
    return database_->scalar("PRAGMA data_version").toLongLong();
}

} // namespace kinelens
