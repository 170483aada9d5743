#include "core/change.h"

#include "core/result.h"

#include <QJsonArray>

namespace kinelens {
namespace {

const QStringList topicNames{u"class"_s,    u"field"_s,     u"label"_s,   u"proposal"_s, u"remarks"_s,
                             u"interval"_s, u"placement"_s, u"dispute"_s, u"tracks"_s};

QJsonObject withoutEmpty(QJsonObject json) {
    for (const QString& key : json.keys())
        if (json.value(key).toString().isEmpty() && json.value(key).toArray().isEmpty()) json.remove(key);
    return json;
}

} // namespace

QString nameOf(Topic topic) {
    return topicNames.at(static_cast<qsizetype>(topic));
}

Topic topicNamed(const QString& name) {
    if (!topicNames.contains(name))
        fail(u"The project is damaged: %1 is nothing that can be edited."_s.arg(inQuotes(name)));
    return static_cast<Topic>(topicNames.indexOf(name));
}

Interval Change::interval() const {
    Interval read = Interval::fromJson(state);
    read.id = key;
    return read;
}

ActionClass Change::actionClass() const {
    return {.id = key,
            .name = state[u"name"].toString(),
            .dataset = state[u"dataset"].toString(),
            .colour = state[u"colour"].toString(),
            .key = state[u"key"].toString(),
            .mergedInto = state[u"merged_into"].toString()};
}

Field Change::field() const {
    return {.name = key, .type = state[u"type"].toString(), .choices = state[u"choices"].toVariant().toStringList()};
}

Change labelChange(const QString& clip, const QString& classId, const QString& model) {
    return {Topic::Label, clip, {}, withoutEmpty({{u"label"_s, classId}, {u"model"_s, model}})};
}

Change changeTo(const QString& clip, const Interval& interval) {
    return {Topic::Interval, clip, interval.id, interval.toJson()};
}

Change changeTo(const QString& clip, const StreamInfo& placed) {
    return {Topic::Placement, clip, placed.role, {{u"offset_us"_s, placed.offsetUs}, {u"rate"_s, placed.rate}}};
}

Change changeTo(const ActionClass& actionClass) {
    return {Topic::Class,
            {},
            actionClass.id,
            withoutEmpty({{u"name"_s, actionClass.name},
                          {u"dataset"_s, actionClass.dataset},
                          {u"colour"_s, actionClass.colour},
                          {u"key"_s, actionClass.key},
                          {u"merged_into"_s, actionClass.mergedInto}})};
}

Change changeTo(const Field& field) {
    return {Topic::Field,
            {},
            field.name,
            withoutEmpty({{u"type"_s, field.type}, {u"choices"_s, QJsonArray::fromStringList(field.choices)}})};
}

} // namespace kinelens
