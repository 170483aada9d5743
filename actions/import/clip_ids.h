#pragma once

#include "actions/import/find_files.h"
#include "core/catalog.h"

#include <QSet>

namespace kinelens {

/// Decides which clip each file of one import belongs to.
class ClipIds {
public:
    ClipIds(const Catalog& catalog, const QList<FoundFile>& files);

    /// The clip that already holds this file, judged by its path, size and time alone. Empty if there is none.
    QString unchanged(const FoundFile& file) const { return unchanged_.value({file.path, file.importer->kind}); }

    /// The clip that already holds these values under this file's name, as after a folder was moved. Each is given
    /// out once.
    QString claimCopy(const FoundFile& file, const QString& fingerprint);

    /// The clip whose stream refers to this file's path, where something else now lies. Empty if there is none.
    QString formerlyAt(const FoundFile& file) const { return changed_.value({file.path, file.importer->kind}); }

    /// The file's name where that is unique, else the id of the recording of another kind whose path ends most like its
    /// own, else its path below the imported folder, else that with a number.
    QString claimNew(const FoundFile& file);

private:
    using Slot = std::pair<QString, QString>;

    struct Namesake {
        QString clipId;
        QString path;
    };

    /// Empty unless one is nearer than the others, and in a folder of the same name.
    QString nearestNamesake(const FoundFile& file) const;

    QMultiHash<QString, Namesake> namesakes_; ///< By the name that they asked for.
    QHash<Slot, QString> changed_;
    QHash<Slot, QString> unchanged_;   ///< By path and kind.
    QMultiHash<Slot, QString> copies_; ///< By file name and fingerprint.
    QSet<Slot> taken_;                 ///< Clip ids and roles.
    QHash<Slot, int> askedFor_;        ///< Likewise.
};

Source sourceOf(const FoundFile& file);

} // namespace kinelens
