#include "actions/import/clip_ids.h"

#include <QDateTime>
#include <QDir>
#include <QTimeZone>

namespace kinelens {

Source sourceOf(const FoundFile& file) {
    const QFileInfo entry(file.container);
    return {.path = file.path,
            .format = file.importer->name,
            .size = entry.size(),
            .modifiedMs = entry.lastModified(QTimeZone::UTC).toMSecsSinceEpoch()};
}

ClipIds::ClipIds(const Catalog& catalog, const QList<FoundFile>& files) {
    QHash<Slot, const FoundFile*> byPath;
    for (const FoundFile& file : files) {
        byPath.insert({file.path, file.importer->kind}, &file);
        ++askedFor_[{file.name, file.importer->kind}];
    }
    for (const Clip& clip : catalog.clips())
        for (const StreamInfo& stream : clip.streams) {
            taken_.insert({clip.id, stream.role});
            const FoundFile* file = byPath.value({stream.source.path, stream.kind});
            const Source now = file != nullptr ? sourceOf(*file) : Source();
            if (file != nullptr && now.size == stream.source.size && now.modifiedMs == stream.source.modifiedMs)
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

QString ClipIds::claimNew(const FoundFile& file) {
    const QString& role = file.importer->kind;
    QString id = file.name;
    if (askedFor_.value({id, role}) > 1 || taken_.contains({id, role})) id = withoutExtension(file.relativePath);
    const QString unnumbered = id;
    for (int number = 2; taken_.contains({id, role}); ++number)
        id = unnumbered + u'~' + QString::number(number);
    taken_.insert({id, role});
    return id;
}

} // namespace kinelens
