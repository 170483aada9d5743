#pragma once

// These work out the changes that an edit needs, from the project as it is. applyChanges() makes them, in the same
// transaction.

#include "core/store/edit_store.h"

namespace kinelens {

/// The id of the class of that name, or none for no name. If it is new, `changes` gets what adds it.
QString classNamed(const Project& project, const QString& name, Changes& changes);

/// A name that no class has adds a class; an empty one takes the labels away. Proposals for the clips go.
Changes labelChanges(const Project& project, const QStringList& clips, const QString& className);
/// Each clip's label becomes the user's own, or else its proposal becomes its label.
Changes confirmChanges(const Project& project, const QStringList& clips, bool acceptProposals);

/// Throws unless the text fits the field's type.
QJsonValue valueOf(const Field& field, const QString& text);

/// Of a clip, or of its interval. The names are "note", flagField or a field's, and an empty value takes one away.
Changes remarkChanges(const Project& project, const QString& clipId, const QString& intervalId,
                      const QMap<QString, QString>& values);

/// Puts back what each edit replaced, the latest edit first.
Changes revertChanges(const Project& project, QList<qint64> editNumbers);

/// Works out a person's changes and makes them. Returns those that undo them.
Changes edit(const Project& project, const std::function<Changes(const Project&)>& changes,
             bool predictionShown = false);
Changes labelClips(const Project& project, const QStringList& clips, const QString& className);

} // namespace kinelens
