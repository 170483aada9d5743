#include "actions/label.h"

#include "actions/annotations/interval_edits.h"
#include "core/store/label_store.h"

namespace kinelens {
namespace {

void addLabel(const Project& project, const QString& clip, const QString& classId, bool isProposed, Changes& changes) {
    const Change label = currentState(project, {Topic::Label, clip}),
                 proposal = currentState(project, {Topic::Proposal, clip});
    const Change& source = isProposed ? proposal : label;
    changes << labelChange(clip, classId, source.classId() == classId ? source.state[u"model"].toString() : QString());
    if (!proposal.state.isEmpty()) changes << proposal.to({});
}

} // namespace

QJsonValue valueOf(const Field& field, const QString& text) {
    if (field.type == u"number") {
        bool valid = false;
        // "1,500" could be either of two numbers.
        const bool isGrouped = text.contains(QRegularExpression(uR"([1-9]\d*,\d{3}\z)"_s));
        const double number = QString(text).replace(u',', u'.').toDouble(&valid);
        if (!valid || isGrouped || !std::isfinite(number))
            refuse(u"%1 takes a number such as 1500 or 1.5, not %2."_s.arg(field.name, inQuotes(text)));
        return number;
    }
    if (field.type != u"choice") return text;
    const qsizetype index = field.choices.indexOf(text, 0, Qt::CaseInsensitive);
    if (index < 0) refuse(u"%1 is one of %2, not %3."_s.arg(field.name, field.choices.join(u", "), inQuotes(text)));
    return field.choices[index];
}

QString classNamed(const Project& project, const QString& name, Changes& changes) {
    if (tidyName(name).isEmpty()) return {};
    if (const auto known = findClass(project, name)) return known->id;
    return changes.emplaceBack(changeTo(ActionClass{.id = newUuid(), .name = tidyName(name)})).key;
}

Changes labelChanges(const Project& project, const QStringList& clips, const QString& className) {
    Changes changes;
    const QString classId = classNamed(project, className, changes);
    for (const QString& clip : clips)
        addLabel(project, clip, classId, false, changes);
    return changes;
}

Changes confirmChanges(const Project& project, const QStringList& clips, bool acceptProposals) {
    Changes changes;
    for (const QString& clip : clips) {
        QString classId = currentState(project, {Topic::Label, clip}).classId();
        const bool isProposed = classId.isEmpty() && acceptProposals;
        if (isProposed) classId = currentState(project, {Topic::Proposal, clip}).classId();
        if (!classId.isEmpty()) addLabel(project, clip, classId, isProposed, changes);
    }
    return changes;
}

Changes remarkChanges(const Project& project, const QString& clipId, const QString& intervalId,
                      const QMap<QString, QString>& values) {
    Change change = intervalId.isEmpty() ? currentState(project, {Topic::Remarks, clipId})
                                         : changeTo(clipId, storedInterval(project, clipId, intervalId));
    const QList<Field> known = loadFields(project)
                               << Field{flagField, u"choice"_s, {u"yes"_s, u"no"_s}} << Field{u"note"_s, u"text"_s};
    QJsonObject fields = change.state.take(u"fields").toObject();
    for (const auto& [name, typed] : values.asKeyValueRange()) {
        const auto field = std::ranges::find(known, name, &Field::name);
        if (field == known.end() && !fields.contains(name))
            refuse(u"The project has no field %1."_s.arg(inQuotes(name)));
        const QString text = typed.trimmed();
        const QJsonValue value = text.isEmpty() ? QJsonValue() : valueOf(field == known.end() ? Field() : *field, text);
        QJsonObject& place = name == u"note" ? change.state : fields;
        place.remove(name);
        if (!value.isNull() && (name != flagField || value == u"yes"_s)) place[name] = value;
    }
    if (!fields.isEmpty()) change.state[u"fields"] = fields;
    return {change};
}

Changes revertChanges(const Project& project, QList<qint64> editNumbers) {
    std::ranges::sort(editNumbers, std::greater());
    Changes changes;
    for (const qint64 number : std::as_const(editNumbers)) {
        const Edit made = editNumbered(project, number);
        changes << made.change.to(made.before);
    }
    return changes;
}

Changes edit(const Project& project, const std::function<Changes(const Project&)>& changes, bool predictionShown) {
    Changes undoing;
    project.database().write(
        [&] { undoing = applyChanges(project, changes(project), Origin::Person, predictionShown); });
    return undoing;
}

Changes labelClips(const Project& project, const QStringList& clips, const QString& className) {
    return edit(project, std::bind_back(labelChanges, clips, className));
}

} // namespace kinelens
