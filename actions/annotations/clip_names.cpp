#include "actions/annotations/clip_names.h"

#include "core/catalog.h"
#include "core/text.h"

namespace kinelens {
namespace {

QString keyOf(QString name) {
    return name.replace(u'\\', u'/').normalized(QString::NormalizationForm_C).toCaseFolded();
}

/// "take 1.5" has none.
QString withoutSuffix(QString name) {
    static const QRegularExpression suffix(uR"((?<=[^/])\.(?=\d*[A-Za-z])\w{1,8}\z)"_s);
    return name.remove(suffix);
}

QStringList foldersOf(const QString& key) {
    QStringList names = key.split(u'/');
    names.removeLast();
    std::ranges::reverse(names);
    return names;
}

} // namespace

void ClipNames::add(const QString& id, const QStringList& paths) {
    byId_.insert(keyOf(id), id);
    if (const QVariant number = attributeValue(id); number.typeId() == QMetaType::LongLong)
        byNumber_.insert(number.toLongLong(), id);
    for (const QString& path : paths + QStringList{id}) {
        const QString key = keyOf(path), name = key.section(u'/', -1);
        for (const QString& stem : QSet{name, withoutSuffix(name)})
            byStem_.insert(stem, {id, foldersOf(key)});
    }
}

QStringList ClipNames::find(const QString& name) const {
    return match(name).first;
}

QList<QStringList> ClipNames::findAll(const QStringList& names) const {
    QList<std::pair<QStringList, qsizetype>> matches;
    QHash<QStringList, qsizetype> mostShared;
    for (const QString& name : names) {
        const auto& [ids, shared] = matches.emplaceBack(match(name));
        mostShared[ids] = std::max(mostShared[ids], shared);
    }
    QList<QStringList> found;
    for (const auto& [ids, shared] : std::as_const(matches))
        found << (shared < mostShared[ids] && keyOf(names[found.size()]).contains(u'/') ? QStringList() : ids);
    return found;
}

std::pair<QStringList, qsizetype> ClipNames::match(const QString& name) const {
    const QString key = keyOf(name), last = key.section(u'/', -1);
    if (const QStringList ids = byId_.values(key); !ids.isEmpty())
        return {ids.contains(name) ? QStringList{name} : ids, key.count(u'/')};
    const QStringList folders = foldersOf(key);
    // ActivityNet's files put v_ before the ids that its labels use.
    for (const QString& stem :
         {last, withoutSuffix(last), u"v_"_s + last, last.startsWith(u"v_") ? last.mid(2) : QString()}) {
        QMap<qsizetype, QStringList> byLikeness;
        for (const Path& path : byStem_.values(stem))
            byLikeness[std::ranges::mismatch(folders, path.folders).in1 - folders.begin()] << path.id;
        if (byLikeness.isEmpty()) continue;
        byLikeness.last().removeDuplicates();
        return {byLikeness.last(), byLikeness.lastKey()};
    }
    const QVariant number = attributeValue(name);
    return {number.typeId() == QMetaType::LongLong ? byNumber_.values(number.toLongLong()) : QStringList(), 0};
}

QString ClipNames::idFor(const QString& name) {
    const QString last = QString(name).replace(u'\\', u'/').section(u'/', -1);
    return last.isEmpty() ? name : withoutSuffix(last);
}

} // namespace kinelens
