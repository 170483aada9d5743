#pragma once

#include "core/store/state_store.h"

namespace kinelens {

/// Makes the changes, all or none, and appends an edit for each. Returns those that undo them, in their order. One that
/// changes nothing is passed over, unless a person thereby confirms a label that somebody or something else gave.
Changes applyChanges(const Project& project, const Changes& changes, Origin origin = Origin::Person,
                     bool predictionShown = false);

/// Adds an edit to the history as it is, and changes nothing else. One that is there already is passed over.
void recordEdit(const Project& project, const Edit& edit);

/// Of the thing that the change names.
std::optional<Edit> lastEdit(const Project& project, const Change& thing);
/// Throws if there is none.
Edit editNumbered(const Project& project, qint64 number);
/// Newest first. With no clip, those of the whole project. With a negative limit, all.
QList<Edit> loadHistory(const Project& project, const QString& clipId = {}, qint64 most = -1);

/// KINELENS_AUTHOR, or else the name of the user's account.
QString currentAuthor();

} // namespace kinelens
