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

class ClipLoader {
public:
    /// Within one transaction.
    void read(const Project& project) {
        Database& database = project.database();
        clips_.reserve(database.scalar("SELECT count(*) FROM clips").toLongLong());
        database.forEach("SELECT id, label, imported_label, model FROM clips ORDER BY rowid", {}, [&](const auto& row) {
            indexOf_.insert(row.view(0).toByteArray(), clips_.size());
            clips_ << Clip{.id = row.text(0),
                           .label = shared_(row, 1),
                           .importedLabel = shared_(row, 2),
                           .model = shared_(row, 3)};
        });
        readAttributes(database);
        database.forEach("SELECT * FROM streams ORDER BY rowid", {}, [&](const auto& row) {
            Clip& clip = clipNamed(row.view(0));
            details_.push_back({&clip, clip.streams.size(), row.view(13).toByteArray()});
            clip.streams.reserve(clip.streams.size() + 1);
            clip.streams << streamOf(row, shared_);
        });
        forEachInterval(project, [&](const QString& clip, Interval interval) {
            clipNamed(clip.toUtf8()).intervals << std::move(interval);
        });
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
    Clip& clipNamed(QByteArrayView id) {
        const auto found = indexOf_.constFind(id);
        if (found == indexOf_.cend())
            fail(u"The project is damaged: the clip %1 is missing."_s.arg(inQuotes(QString::fromUtf8(id))));
        return clips_[*found];
    }

    /// Clips with the same attributes share them.
    void readAttributes(Database& database) {
        QHash<QByteArray, QVariantMap> known;
        QByteArray clip, key;
        std::vector<std::pair<QString, QVariant>> values;
        const auto finishClip = [&] {
            if (values.empty()) return;
            QVariantMap& attributes = known[key];
            if (attributes.isEmpty()) attributes = QVariantMap(std::map(std::from_range, values));
            clipNamed(clip).attributes = attributes;
            values.clear();
            key.resize(0);
        };
        database.forEach("SELECT clip, name, value FROM attributes ORDER BY clip, name", {}, [&](const auto& row) {
            if (const QByteArrayView id = row.view(0); id != clip) {
                finishClip();
                clip.assign(id);
            }
            const int type = values.emplace_back(shared_(row, 1), row.value(2)).second.typeId();
            key.append(row.view(1)).append('\0').append(static_cast<char>(type)).append(row.view(2)).append('\0');
        });
        finishClip();
    }

    struct Details {
        Clip* clip;
        qsizetype stream;
        QByteArray text;
    };

    QList<Clip> clips_;
    QHash<QByteArray, qsizetype> indexOf_;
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
