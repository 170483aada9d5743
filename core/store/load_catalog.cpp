#include "core/parallel.h"
#include "core/store/clip_store.h"
#include "core/store/state_store.h"

#include <QJsonDocument>

namespace kinelens {
namespace {

/// Rows repeat the same few texts, and one copy of each saves most of the time and the memory.
class SharedTexts {
public:
    QString operator()(const Database::Row& row, int column) {
        const QByteArrayView bytes = row.view(column);
        if (bytes.isEmpty()) return {};
        const auto known = texts_.constFind(bytes);
        return known != texts_.cend() ? *known : *texts_.insert(bytes.toByteArray(), QString::fromUtf8(bytes));
    }

private:
    QHash<QByteArray, QString> texts_;
};

/// Without its details.
StreamInfo streamOf(const Database::Row& row, SharedTexts& shared) {
    return {.role = shared(row, 1),
            .kind = shared(row, 2),
            .source = {.path = row.text(3),
                       .format = shared(row, 4),
                       .size = row.integer(5),
                       .modifiedMs = row.integer(6),
                       .fingerprint = row.text(7)},
            .offsetUs = row.integer(8),
            .rate = row.value(9).toDouble(),
            .durationUs = row.integer(10),
            .arraysFile = shared(row, 11),
            .arraysGroup = shared(row, 12)};
}

QList<Clip> loadBareClips(Database& database) {
    QList<Clip> clips;
    SharedTexts shared;
    clips.reserve(database.scalar("SELECT count(*) FROM clips").toLongLong());
    database.forEach("SELECT id, label, imported_label, model FROM clips ORDER BY rowid", {}, [&](const auto& row) {
        clips << Clip{
            .id = row.text(0), .label = shared(row, 1), .importedLabel = shared(row, 2), .model = shared(row, 3)};
    });
    return clips;
}

class ClipLoader {
public:
    /// Within one transaction.
    void read(const Project& project) {
        Database& database = project.database();
        clips_ = loadBareClips(database);
        readAttributes(database);
        database.forEach("SELECT * FROM streams ORDER BY rowid", {}, [&](const auto& row) {
            Clip& clip = clipNamed(QUtf8StringView(row.view(0)));
            details_.push_back({&clip, clip.streams.size(), row.view(13).toByteArray()});
            clip.streams.reserve(clip.streams.size() + 1);
            clip.streams << streamOf(row, shared_);
        });
        forEachInterval(
            project, [&](const QString& clip, Interval interval) { clipNamed(clip).intervals << std::move(interval); });
    }

    /// The details are parsed on every core, while writers need no longer wait.
    QList<Clip> finish() {
        constexpr qsizetype atOnce = 2048;
        const auto chunks = details_ | std::views::chunk(atOnce);
        parallelFor(std::ssize(chunks), [&](qsizetype chunk) {
            for (const auto& [clip, stream, text] : chunks[chunk])
                clip->streams[stream].details = QJsonDocument::fromJson(text).object();
        });
        return std::move(clips_);
    }

private:
    /// Rows mostly come in the clips' own order.
    Clip& clipNamed(QAnyStringView id) {
        for (const qsizetype near : {last_ + 1, last_, qsizetype{0}})
            if (near < clips_.size() && clips_.at(near).id == id) return clips_[last_ = near];
        for (qsizetype index = indexOf_.size(); index < clips_.size(); ++index)
            indexOf_.insert(clips_.at(index).id, index);
        last_ = indexOf_.value(id.toString(), -1);
        if (last_ < 0) fail(u"The project is damaged: the clip %1 is missing."_s.arg(inQuotes(id.toString())));
        return clips_[last_];
    }

    /// Clips with the same attributes share them.
    void readAttributes(Database& database) {
        QHash<QByteArray, QVariantMap> known;
        database.forEach("SELECT clip, group_concat(quote(name) || quote(value)) FROM attributes GROUP BY clip", {},
                         [&](const auto& row) {
                             Clip& clip = clipNamed(QUtf8StringView(row.view(0)));
                             clip.attributes = known.value(row.view(1));
                             if (!clip.attributes.isEmpty()) return;
                             database.forEach(
                                 "SELECT name, value FROM attributes WHERE clip = ?", {clip.id},
                                 [&](const auto& one) { clip.attributes.insert(shared_(one, 0), one.value(1)); });
                             known.insert(row.view(1).toByteArray(), clip.attributes);
                         });
    }

    struct Details {
        Clip* clip;
        qsizetype stream;
        QByteArray text;
    };

    QList<Clip> clips_;
    QHash<QString, qsizetype> indexOf_;
    qsizetype last_ = 0;
    SharedTexts shared_;
    std::vector<Details> details_;
};

} // namespace

Catalog loadCatalog(const Project& project) {
    QList<ActionClass> classes;
    ClipLoader clips;
    Changes states;
    project.database().read([&] {
        classes = loadClasses(project);
        clips.read(project);
        states = loadStates(project, Topic::Field) + loadStates(project, Topic::Proposal) +
                 loadStates(project, Topic::Remarks) + loadStates(project, Topic::Tracks);
    });
    Catalog catalog(classes, clips.finish());
    for (const Change& state : std::as_const(states))
        catalog.apply(state);
    return catalog;
}

Catalog loadLabels(const Project& project) {
    Catalog catalog;
    project.database().read([&] { catalog = {loadClasses(project), loadBareClips(project.database())}; });
    return catalog;
}

QList<StreamInfo> loadStreams(const Project& project, const QString& clipId) {
    Clip clip{.id = clipId};
    SharedTexts shared;
    project.database().forEach("SELECT * FROM streams WHERE clip = ? ORDER BY rowid", {clipId}, [&](const auto& row) {
        clip.streams.emplaceBack(streamOf(row, shared)).details = row.json(13);
    });
    Catalog catalog({}, {clip});
    project.database().forEach(
        "SELECT key, state FROM states WHERE topic = ? AND clip = ?", {nameOf(Topic::Tracks), clipId},
        [&](const auto& row) { catalog.apply({Topic::Tracks, clipId, row.text(0), row.json(1)}); });
    return catalog.clip(clipId).streams;
}

} // namespace kinelens
