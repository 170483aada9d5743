#pragma once

#include "core/registry.h"
#include "importers/naming/name_pattern.h"

namespace kinelens {

/// How a known data set names its files, and what comes with it. See resources/datasets.
struct Dataset {
    struct StandardSplit {
        QString name;
        QString test;       ///< A query.
        QString validation; ///< Likewise, or empty.
    };

    /// How another program names the same clips.
    struct Alias {
        NamePattern pattern; ///< Its {class} counts the classes from 1.
        QString id;          ///< With the same fields, which get two digits.
        QVariantMap added;   ///< To some of those.
    };

    QString name;
    QString title;
    NamePattern pattern;
    QStringList classNames;
    QHash<QString, QString> classByKey;
    QList<StandardSplit> splits;
    QVariantMap
        endings;       ///< How the names of a clip's other files end, each with the ending that the pattern has there.
    QString skipLists; ///< A wildcard for the files in which its authors list clips to leave out.

    QStringList classKeys;
    QList<Alias> aliases;

    /// The id of the clip that has this name under an alias or another ending. Empty if it is neither.
    QString idOf(const QString& otherName) const;

    /// The fields of a file's name, with the class's name in place of its key. One that has another of the
    /// endings gets the id of the file that it belongs to.
    std::optional<QMap<QString, QString>> read(const QString& path) const;
};

const Registry<Dataset>& datasets();

} // namespace kinelens
