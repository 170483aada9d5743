#pragma once

#include "core/store/project.h"

#include <QDateTime>

namespace kinelens {

enum class Origin : quint8 { File, Person, Model };

/// One change of a clip's label. Edits are appended and never rewritten: an undo is one more.
struct Edit {
    QString id;
    QString clip;
    QString label; ///< A class's id, or empty for no label.
    QString author;
    QDateTime time;
    Origin origin = Origin::Person;
    bool predictionShown = false;
    QString replaces;
};

QList<ActionClass> loadClasses(const Project& project);

/// The class of that name, whatever its capitals and spacing. It is added if there is none.
ActionClass ensureClass(const Project& project, const QString& name, const QString& dataset = {});

/// Appends the edit, filling in its id, its time and the edit that it replaces, and returns the label before it. If
/// the clip has that label already, nothing is written.
QString appendEdit(const Project& project, const Edit& edit);

/// Whether the clip has ever had a label.
bool hasEdits(const Project& project, const QString& clipId);

/// Gives a clip the label that its file names.
void addImportedLabel(const Project& project, const QString& clipId, const QString& classId);

/// Oldest first.
QList<Edit> loadHistory(const Project& project, const QString& clipId);

/// KINELENS_AUTHOR, or else the name of the user's account.
QString currentAuthor();

} // namespace kinelens
