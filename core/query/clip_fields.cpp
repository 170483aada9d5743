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
    fields[u"prediction"_s] = {
        .value = ofAnswer([&](const Clip&, const auto& answer) { return results.predictedClass(answer).name; }),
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

/// A sheet's column of the same name gives the value until somebody sets one.
void addRemarkFields(QueryFields& fields, const Catalog& catalog) {
    const auto add = [&](const QString& name, const std::function<QVariant(const Clip&)>& read) {
        fields[name] = {.value = [&catalog, name, read](qsizetype index) {
            const Clip& clip = catalog.clips().at(index);
            const QVariant value = read(clip);
            return value.isNull() ? clip.attributes.value(name) : value;
        }};
    };
    for (const Field& field : catalog.fields())
        add(field.name, [name = field.name](const Clip& clip) { return clip.fields[name].toVariant(); });
    add(u"note"_s, [](const Clip& clip) { return textOrNone(clip.note); });
    add(u"intervals"_s,
        [](const Clip& clip) { return qint64{std::ranges::count(clip.intervals, false, &Interval::isProposal)}; });
    add(u"proposal"_s, [&](const Clip& clip) { return textOrNone(catalog.className(clip.proposal.label)); });
    add(u"proposed"_s, [](const Clip& clip) {
        return yesOrNo(!clip.proposal.label.isEmpty() || std::ranges::any_of(clip.intervals, &Interval::isProposal));
    });
    add(flagField, [](const Clip& clip) {
        return yesOrNo(clip.fields.contains(flagField) || std::ranges::any_of(clip.intervals, [](const Interval& one) {
                           return one.fields.contains(flagField);
                       }));
    });
    for (const QString& name : {u"proposed"_s, QString(flagField)})
        fields[name].choices = QStringList{u"yes"_s, u"no"_s};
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
    addRemarkFields(fields, catalog);
    if (results != nullptr) addRunFields(fields, catalog, *results);
    return fields;
}

QStringList columnsOf(const Catalog& catalog) {
    bool hasProposal = false, hasIntervals = false, hasFlag = false, hasNote = false;
    for (const Clip& clip : catalog.clips()) {
        hasProposal = hasProposal || !clip.proposal.label.isEmpty();
        hasIntervals = hasIntervals || !clip.intervals.isEmpty();
        hasFlag = hasFlag || clip.fields.contains(flagField);
        hasNote = hasNote || !clip.note.isEmpty();
    }
    QStringList columns;
    if (hasProposal) columns << u"proposal"_s;
    if (hasIntervals) columns << u"intervals"_s;
    if (hasFlag) columns << flagField;
    for (const Field& field : catalog.fields())
        columns << field.name;
    columns << catalog.attributeNames();
    if (hasNote) columns << u"note"_s;
    columns.removeDuplicates();
    return columns;
}

QString displayText(const QVariant& value) {
    return value.typeId() == QMetaType::Float ? QString::number(value.toDouble(), 'f', 2) : value.toString();
}

QStringList builtInFieldNames() {
    return {u"id"_s,      u"label"_s, u"class"_s,     u"edited"_s,   u"prediction"_s, u"confidence"_s,
            u"correct"_s, u"set"_s,   u"intervals"_s, u"proposal"_s, u"proposed"_s};
}

QList<const Clip*> selectClips(const Catalog& catalog, const QString& query, const RunResults* results) {
    const Query filter(query, clipFields(catalog, results));
    QList<const Clip*> selected;
    for (qsizetype index = 0; index < catalog.clips().size(); ++index)
        if (filter.matches(index)) selected << &catalog.clips().at(index);
    return selected;
}

} // namespace kinelens
