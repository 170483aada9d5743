#include "actions/import/clip_ids.h"

#include <QDateTime>
#include <QDir>
#include <QTimeZone>

namespace kinelens {

Source sourceOf(const FoundFile& file) {
    const QFileInfo entry(file.container);
    Source source{.path = file.path, .format = file.importer->name};
    // A folder's own size and time say nothing of frames that were written over.
    for (const QFileInfo& part :
         entry.isDir() ? QDir(file.container).entryInfoList(QDir::Files, QDir::Unsorted) : QFileInfoList{entry}) {
        source.size += part.size();
        source.modifiedMs = std::max(source.modifiedMs, part.lastModified(QTimeZone::UTC).toMSecsSinceEpoch());
    }
    return source;
}

ClipIds::ClipIds(const Catalog& catalog, const QList<FoundFile>& files) {
    QHash<Slot, const FoundFile*> byPath;
    for (const FoundFile& file : files) {
        byPath.insert({file.path, file.importer->kind}, &file);
        ++askedFor_[{file.name, file.role()}];
    }
    for (const Clip& clip : catalog.clips())
        for (const StreamInfo& stream : clip.streams) {
            taken_.insert({clip.id, stream.role});
            namesakes_.insert(QFileInfo(withoutExtension(stream.source.path)).fileName(),
                              {clip.id, stream.source.path});
            const FoundFile* file = byPath.value({stream.source.path, stream.kind});
            const Source now = file != nullptr ? sourceOf(*file) : Source();
            const bool isCurrent = file != nullptr && !stream.details.contains(supersededKey);
            if (isCurrent && stream.details.contains(fileKey)) changed_.insert({file->path, stream.kind}, clip.id);
            if (isCurrent && now.size == stream.source.size && now.modifiedMs == stream.source.modifiedMs)
                unchanged_.insert({file->path, stream.kind}, clip.id);
            else
                copies_.insert({QFileInfo(stream.source.path).fileName(), stream.source.fingerprint}, clip.id);
        }
}

QString ClipIds::claimCopy(const FoundFile& file, const QString& fingerprint) {
    const Slot key{QFileInfo(file.path).fileName(), fingerprint};
    const QString byPath = withoutExtension(file.relativePath);
    QString id = copies_.contains(key, byPath) ? byPath : copies_.value(key);
    copies_.remove(key, id);
    return id;
}

QString ClipIds::nearestNamesake(const FoundFile& file) const {
    const auto namesOf = [](const QString& path) { return QFileInfo(path).path().split(u'/'); };
    const QStringList own = namesOf(file.path);
    QMap<qsizetype, QSet<QString>> byLikeness;
    for (const auto& [id, path] : namesakes_.values(file.name)) {
        const QStringList other = namesOf(path);
        const qsizetype shared =
            std::ranges::mismatch(own | std::views::reverse, other | std::views::reverse).in1 - own.rbegin();
        if (shared > 0 && !taken_.contains({id, file.role()})) byLikeness[shared] << id;
    }
    return !byLikeness.isEmpty() && byLikeness.last().size() == 1 ? *byLikeness.last().begin() : QString();
}

QString ClipIds::claimNew(const FoundFile& file) {
    const QString role = file.role();
    QString id = file.name;
    const bool isShared = askedFor_.value({id, role}) > 1 || taken_.contains({id, role});
    const bool othersShareIt =
        std::ranges::any_of(namesakes_.values(id), [&](const Namesake& other) { return other.clipId != id; });
    if (const QString nearest = isShared || othersShareIt ? nearestNamesake(file) : QString(); !nearest.isEmpty())
        id = nearest;
    else if (isShared)
        id = withoutExtension(file.relativePath);
    const QString unnumbered = id;
    for (int number = 2; taken_.contains({id, role}); ++number)
        id = unnumbered + u'~' + QString::number(number);
    taken_.insert({id, role});
    namesakes_.insert(file.name, {id, file.path});
    return id;
}

} // namespace kinelens
