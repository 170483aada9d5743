#pragma once

// Labels and classes that come from files.

#include "core/store/edit_store.h"

namespace kinelens {

/// Without spare spaces, and with accents in one form.
QString tidyName(const QString& name);

/// The class of that name, whatever its capitals and spacing.
std::optional<ActionClass> findClass(const Project& project, const QString& name);

/// Likewise, or the one that has been renamed or merged from it, since a file keeps the old name.
std::optional<ActionClass> findClassEverNamed(const Project& project, const QString& name);

/// Likewise, and it is added if there is none.
ActionClass ensureClass(const Project& project, const QString& name, const QString& dataset = {});

/// Gives a clip the label that its file names.
void addImportedLabel(const Project& project, const QString& clipId, const QString& classId);

} // namespace kinelens
