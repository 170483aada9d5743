#include "core/query/clip_fields.h"

#include "core/text.h"

namespace kinelens {
namespace {

QVariant textOrNone(const QString& text) {
    return text.isEmpty() ? QVariant() : QVariant(text);
}

QVariant yesOrNo(bool yes) {
    return yes ? u"yes"_s : u"no"_s;
}

void addRunFields(QueryFields& fields, const Catalog& catalog, const RunResults& results) {
    const auto ofAnswer = [&](auto read) {
        return [&catalog, &results, read](qsizetype index) {
            const Clip& clip = catalog.clips().at(index);
            const RunResults::Answer* answer = results.answer(clip.id);
            return answer == nullptr ? QVariant() : QVariant(read(clip, *answer));
        };
    };
    fields[u"prediction"_s] = {.value = ofAnswer([&](const Clip&, const auto& answer) {
                                   return catalog.className(results.predictedClass(answer).id);
                               }),
                               .choices = catalog.classNames()};
    fields[u"confidence"_s] = {.value = ofAnswer([](const Clip&, const auto& answer) { return answer.confidence; })};
    fields[u"correct"_s] = {.value = ofAnswer([&](const Clip& clip, const auto& answer) {
                                if (clip.label.isEmpty()) return QVariant();
                                return yesOrNo(results.predictedClass(answer).id == clip.label);
                            }),
                            .choices = QStringList{u"yes"_s, u"no"_s}};
    fields[u"set"_s] = {.value = ofAnswer([](const Clip&, const auto& answer) {
                            return answer.part ? QVariant(nameOf(*answer.part)) : QVariant();
                        }),
                        .choices = QStringList{nameOf(Part::Train), nameOf(Part::Validation), nameOf(Part::Test)}};
}

} // namespace

QueryFields clipFields(const Catalog& catalog, const RunResults* results) {
    const auto ofClip = [&](const auto& read) {
        return [&catalog, read](qsizetype index) { return QVariant(read(catalog.clips().at(index))); };
    };
    QueryFields fields;
    for (const QString& name : catalog.attributeNames())
        fields[name] = {.value = ofClip([name](const Clip& clip) { return clip.attributes.value(name); })};
    fields[u"id"_s] = {.value = ofClip([](const Clip& clip) { return clip.id; }), .searched = true};
    fields[u"label"_s] = {.value = ofClip([&](const Clip& clip) { return textOrNone(catalog.className(clip.label)); }),
                          .choices = catalog.classNames()};
    fields[u"class"_s] = fields.value(u"label"_s);
    fields[u"class"_s].searched = true;
    fields[u"edited"_s] = {.value = ofClip([](const Clip& clip) { return yesOrNo(clip.label != clip.importedLabel); }),
                           .choices = QStringList{u"yes"_s, u"no"_s}};
    if (results != nullptr) addRunFields(fields, catalog, *results);
    return fields;
}

QString displayText(const QVariant& value) {
    return value.typeId() == QMetaType::Float ? QString::number(value.toDouble(), 'f', 2) : value.toString();
}

QStringList builtInFieldNames() {
    return {u"id"_s, u"label"_s, u"class"_s, u"edited"_s, u"prediction"_s, u"confidence"_s, u"correct"_s, u"set"_s};
}

QList<const Clip*> selectClips(const Catalog& catalog, const QString& query, const RunResults* results) {
    const Query filter(query, clipFields(catalog, results));
    QList<const Clip*> selected;
    for (qsizetype index = 0; index < catalog.clips().size(); ++index)
        if (filter.matches(index)) selected << &catalog.clips().at(index);
    return selected;
}

} // namespace kinelens
