#include "actions/annotations/class_edits.h"

#include "core/query/clip_fields.h"
#include "core/store/label_store.h"

#include <QColor>

namespace kinelens {
namespace {

ActionClass existingClass(const Project& project, const QString& name) {
    const auto found = findClass(project, name);
    if (!found) refuse(u"The project has no class %1."_s.arg(inQuotes(name)));
    return *found;
}

} // namespace

Changes classChanges(const Project& project, const QString& name, ClassPart part, const QString& value) {
    ActionClass changed = existingClass(project, name);
    const QString text = tidyName(value);
    switch (part) {
    case ClassPart::Name:
        changed.name = text;
        if (text.isEmpty()) refuse(u"A class needs a name."_s);
        break;
    case ClassPart::Colour:
        if (!text.isEmpty() && !QColor::isValidColorName(text))
            refuse(u"%1 is not a colour such as #0072b2 or teal."_s.arg(inQuotes(text)));
        changed.colour = text.isEmpty() ? text : QColor::fromString(text).name();
        break;
    case ClassPart::Key:
        changed.key = text.toUpper();
        if (!changed.key.contains(QRegularExpression(u"\\A[1-9A-HJKMNP-Z]?\\z"_s)))
            refuse(u"A class's key is a digit from 1 to 9, or a letter other than I, O and L."_s);
        break;
    case ClassPart::MergedInto:
        changed.mergedInto = existingClass(project, text).id;
        break;
    }
    return {changeTo(changed)};
}

QMap<QString, ActionClass> classKeys(const Catalog& catalog) {
    QMap<QString, ActionClass> keys;
    for (const ActionClass& entry : catalog.classes())
        if (!entry.key.isEmpty()) keys[entry.key] = entry;
    // A digit follows a class's place, so that merging another class or giving it a key does not move it.
    QList<ActionClass> displaced;
    for (int digit = 0; const ActionClass& entry : catalog.everyClass().mid(0, 9))
        if (const QString key = QString::number(++digit); entry.key.isEmpty() && entry.mergedInto.isEmpty()) {
            if (keys.contains(key))
                displaced << entry;
            else
                keys[key] = entry;
        }
    for (int digit = 1; digit <= 9 && !displaced.isEmpty(); ++digit)
        if (!keys.contains(QString::number(digit))) keys[QString::number(digit)] = displaced.takeFirst();
    return keys;
}

QHash<QString, ClassUse> classUses(const Catalog& catalog) {
    QHash<QString, ClassUse> uses;
    for (const Clip& clip : catalog.clips()) {
        ++uses[clip.label].clips;
        for (const Interval& interval : clip.intervals)
            uses[interval.label].intervals += interval.isProposal ? 0 : 1;
    }
    return uses;
}

Changes fieldChanges(const QString& name, const QString& type, const QString& choices) {
    Field field{.name = tidyName(name).toLower().replace(u' ', u'_'), .type = type};
    if (!field.name.contains(
            QRegularExpression(uR"(\A[^\W\d]\w*\z)"_s, QRegularExpression::UseUnicodePropertiesOption)))
        refuse(u"A field's name is made of letters, digits and underscores, so that queries can use it."_s);
    if ((builtInFieldNames() << u"note"_s << flagField << u"tier"_s << u"person"_s << u"text"_s).contains(field.name))
        refuse(u"The name %1 is taken by Kinelens's own."_s.arg(inQuotes(field.name)));
    if (type.isEmpty()) return {{Topic::Field, {}, field.name}};
    if (!fieldTypes.contains(type)) refuse(u"A field's type is one of %1."_s.arg(fieldTypes.join(u", ")));
    for (const QString& choice : choices.split(u','))
        if (type == u"choice" && !tidyName(choice).isEmpty()) field.choices << tidyName(choice);
    if (type == u"choice" && field.choices.isEmpty()) refuse(u"A choice needs its choices, such as: left, right."_s);
    return {changeTo(field)};
}

} // namespace kinelens
