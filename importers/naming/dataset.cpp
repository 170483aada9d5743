#include "importers/naming/dataset.h"

#include "core/catalog.h"
#include "core/files.h"

#include <QFileInfo>
#include <QJsonArray>

namespace kinelens {
namespace {

QString keyOf(const QString& text) {
    return attributeValue(text).toString().toCaseFolded();
}

Dataset readDataset(const QString& path) {
    const QJsonObject json = readJsonObject(path);
    QStringList words; // keys that are not numbers, which the pattern could not otherwise tell from what is around them
    for (const QJsonValue entry : json[u"classes"].toArray())
        if (const QString key = entry[u"key"].toString(entry[u"name"].toString());
            !entry[u"key"].isDouble() && attributeValue(key).typeId() == QMetaType::QString)
            words << key;
    const auto pattern = attempt([&] {
        return NamePattern(json[u"pattern"].toString(),
                           words.size() == json[u"classes"].toArray().size() ? words : QStringList());
    });
    if (!pattern) fail(u"%1: %2"_s.arg(path, pattern.error().message));
    const QString name = QFileInfo(path).completeBaseName();
    Dataset dataset{.name = name,
                    .title = json[u"title"].toString(name),
                    .pattern = *pattern,
                    .endings = json[u"endings"].toObject().toVariantMap(),
                    .skipLists = json[u"skip_lists"].toString()};
    for (const QJsonValue entry : json[u"classes"].toArray()) {
        const QString className = entry[u"name"].toString();
        const QString key = entry[u"key"].isUndefined() ? className : entry[u"key"].toVariant().toString();
        if (className.isEmpty() || key.isEmpty())
            fail(u"%1: each class needs a \"name\", and a \"key\" that is not empty."_s.arg(path));
        dataset.classNames << className;
        dataset.classKeys << key;
        dataset.classByKey.insert(keyOf(key), className);
    }
    for (const QJsonValue entry : json[u"aliases"].toArray())
        dataset.aliases << Dataset::Alias{NamePattern(entry[u"pattern"].toString()), entry[u"id"].toString(),
                                          entry[u"add"].toObject().toVariantMap()};
    for (const QJsonValue entry : json[u"splits"].toArray()) {
        const Dataset::StandardSplit split{.name = entry[u"name"].toString(),
                                           .test = entry[u"test"].toString(),
                                           .validation = entry[u"validation"].toString()};
        if (split.name.isEmpty() || split.test.isEmpty())
            fail(u"%1: each split needs a \"name\" and a \"test\" query."_s.arg(path));
        dataset.splits << split;
    }
    return dataset;
}

} // namespace

std::optional<QMap<QString, QString>> Dataset::read(const QString& path) const {
    auto fields = pattern.match(path);
    for (const auto& [ending, own] : endings.asKeyValueRange())
        if (const QString stem = withoutExtension(path); !fields && stem.endsWith(ending, Qt::CaseInsensitive)) {
            const QString sibling = stem.chopped(ending.size()) + own.toString();
            fields = pattern.match(sibling);
            if (fields) fields->insert(u"id"_s, sibling.section(u'/', -1));
        }
    if (!fields || !fields->contains(u"class"_s) || classByKey.isEmpty()) return fields;
    const QString className = classByKey.value(keyOf(fields->value(u"class"_s)));
    if (className.isEmpty()) return {};
    fields->insert(u"class"_s, className);
    return fields;
}

QString Dataset::idOf(const QString& otherName) const {
    for (const Alias& alias : aliases) {
        const auto fields = alias.pattern.match(otherName);
        if (!fields) continue;
        QString id = alias.id;
        for (const auto& [field, text] : fields->asKeyValueRange()) {
            const int number = text.toInt() + alias.added.value(field).toInt();
            const QString value = field == u"class" ? classKeys.value(number - 1) : QString::number(number);
            id.replace(u'{' + field + u'}', value.rightJustified(2, u'0'));
        }
        if (read(id)) return id;
    }
    return endings.isEmpty() ? QString() : read(otherName).value_or(QMap<QString, QString>()).value(u"id"_s);
}

const Registry<Dataset>& datasets() {
    static const Registry<Dataset> all = [] {
        Registry<Dataset> registry(u"data set"_s, {});
        for (const QString& path : resourceFiles(u"datasets"_s))
            registry.add(readDataset(path));
        return registry;
    }();
    return all;
}

} // namespace kinelens
