#include "models/settings.h"

#include "core/result.h"
#include "core/text.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QRegularExpression>

namespace kinelens {
namespace {

std::optional<QJsonValue> parseNumber(const Setting& setting, const QString& text) {
    bool valid = false;
    const double number = text.toDouble(&valid);
    const bool whole = setting.type == Setting::Type::Real || number == std::floor(number);
    if (valid && whole && number >= setting.lowest && number <= setting.highest) return number;
    return {};
}

std::optional<QJsonValue> parseList(const Setting& setting, const QString& text) {
    static const QRegularExpression separators(uR"([\s,\[\]]+)"_s);
    constexpr qsizetype longestList = 64;
    QJsonArray numbers;
    for (const QString& item : text.split(separators, Qt::SkipEmptyParts)) {
        const auto number = parseNumber(setting, item);
        if (!number || numbers.size() == longestList) return {};
        numbers << *number;
    }
    return numbers;
}

std::optional<QJsonValue> parseValue(const Setting& setting, const QString& text) {
    switch (setting.type) {
    case Setting::Type::Integers:
        return parseList(setting, text);
    case Setting::Type::Choice:
        return setting.choices.contains(text) ? std::optional<QJsonValue>(text) : std::nullopt;
    case Setting::Type::Switch:
        if (QStringList{u"yes"_s, u"true"_s, u"on"_s, u"1"_s}.contains(text)) return true;
        if (QStringList{u"no"_s, u"false"_s, u"off"_s, u"0"_s}.contains(text)) return false;
        return {};
    default:
        return parseNumber(setting, text);
    }
}

} // namespace

QJsonValue Setting::parse(const QString& text) const {
    if (type == Type::Place) { // a path must mean the same when the run resumes in another folder
        const QFileInfo place(text.trimmed());
        return place.exists() ? place.absoluteFilePath() : text.trimmed();
    }
    const auto value = parseValue(*this, text.trimmed().toLower());
    if (!value) refuse(u"%1 takes %2, not %3."_s.arg(name, allowed(), inQuotes(text)));
    return *value;
}

QString Setting::allowed() const {
    const QString range = u"from %1 to %2"_s.arg(lowest).arg(highest);
    switch (type) {
    case Type::Integer:
        return u"a whole number "_s + range;
    case Type::Integers:
        return u"whole numbers %1, with commas between"_s.arg(range);
    case Type::Switch:
        return u"yes or no"_s;
    case Type::Place:
        return u"a name or a path"_s;
    case Type::Choice:
        return choices.join(u" or ");
    default:
        return u"a number "_s + range;
    }
}

QString Setting::format(const QJsonValue& value) {
    if (value.isBool()) return value.toBool() ? u"yes"_s : u"no"_s;
    if (value.isArray()) return value.toVariant().toStringList().join(u',');
    return value.isDouble() ? QString::number(value.toDouble(), 'g', 15) : value.toString();
}

QList<Setting> inherited(QList<Setting> settings) {
    for (Setting& setting : settings)
        setting.inherited = true;
    return settings;
}

std::vector<std::int64_t> integersOf(const QJsonValue& list) {
    std::vector<std::int64_t> integers;
    for (const auto value : list.toArray())
        integers.push_back(value.toInteger());
    return integers;
}

} // namespace kinelens
