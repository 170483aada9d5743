#include "actions/sweep/comparisons.h"

#include "core/files.h"
#include "models/model.h"

#include <QFileInfo>

namespace kinelens {
namespace {

constexpr qsizetype mostVariations = 1000;

Comparison readComparison(const QString& path) {
    const QJsonObject json = readJsonObject(path);
    Comparison comparison{.name = QFileInfo(path).completeBaseName(), .rows = json[u"rows"].toArray()};
    comparison.title = json[u"title"].toString(comparison.name);
    QStringList names;
    for (const QJsonValue row : std::as_const(comparison.rows))
        names << row[u"name"].toString();
    if (names.isEmpty() || names.contains(QString()) || names.removeDuplicates() > 0)
        fail(u"%1 needs \"rows\", each with a \"name\" of its own."_s.arg(path));
    return comparison;
}

QStringList valuesOf(const QString& key, const QString& text) {
    const bool takesLists = std::ranges::any_of(models(), [&](const Model& model) {
        return std::ranges::any_of(model.settings(), [&](const Setting& setting) {
            return setting.name == key && setting.type == Setting::Type::Integers;
        });
    });
    QStringList values;
    for (const QString& value : text.split(takesLists || text.contains(u';') ? u';' : u','))
        if (!value.trimmed().isEmpty()) values << value.trimmed();
    values.removeDuplicates();
    return values;
}

} // namespace

const Registry<Comparison>& comparisons() {
    static const Registry<Comparison> all = [] {
        Registry<Comparison> registry(u"ready-made comparison"_s, {});
        for (const QString& path : resourceFiles(u"sweeps"_s))
            registry.add(readComparison(path));
        return registry;
    }();
    return all;
}

Comparison comparisonNamed(const QString& nameOrPath) {
    const bool isFile = comparisons().find(nameOrPath) == nullptr && QFileInfo(nameOrPath).isFile();
    return isFile ? readComparison(nameOrPath) : comparisons().get(nameOrPath);
}

QList<Variation> variationsOf(const QStringList& varied) {
    const QStringList besideSettings{u"model"_s, u"preset"_s, u"input"_s, u"teacher"_s, u"init"_s};
    QList<Variation> all{{}};
    QStringList keys;
    for (const QString& text : varied) {
        const QString key = text.section(u'=', 0, 0).trimmed();
        const QStringList values = valuesOf(key, text.section(u'=', 1));
        if (key.isEmpty() || values.isEmpty())
            refuse(u"What varies reads like rate=0.01,0.003, not %1."_s.arg(inQuotes(text)));
        if (keys.contains(key)) refuse(u"%1 is varied twice."_s.arg(key));
        if (all.size() * values.size() > mostVariations)
            refuse(u"That is more than %1 combinations, the limit."_s.arg(mostVariations));
        keys << key;
        for (const Variation& earlier : std::exchange(all, {}))
            for (const QString& value : values) {
                Variation& next = all.emplaceBack(earlier);
                next.title += (next.title.isEmpty() ? QString() : u", "_s) + key + u'=' + value;
                QJsonObject settings = next.changes.value(u"settings").toObject();
                (besideSettings.contains(key) ? next.changes : settings)[key] = value;
                next.changes[u"settings"] = settings;
            }
    }
    return all;
}

} // namespace kinelens
