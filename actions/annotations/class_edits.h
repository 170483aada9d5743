#pragma once

#include "actions/label.h"

namespace kinelens {

enum class ClassPart : quint8 { Name, Colour, Key, MergedInto };

/// Changes one thing about the class of that name. The value for MergedInto is the other class's name. An empty colour
/// or key goes back to the usual one.
Changes classChanges(const Project& project, const QString& name, ClassPart part, const QString& value);

/// The class that each key gives. The digits that nobody has chosen go to the first classes that have no key.
QMap<QString, ActionClass> classKeys(const Catalog& catalog);

struct ClassUse {
    qint64 clips = 0;
    qint64 intervals = 0;
};

/// By class id. Proposals do not count.
QHash<QString, ClassUse> classUses(const Catalog& catalog);

/// Adds a field, or changes the one of that name. `choices` has commas between them. With no type it removes the field,
/// though the values that were given stay.
Changes fieldChanges(const QString& name, const QString& type, const QString& choices);

} // namespace kinelens
