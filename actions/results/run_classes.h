#pragma once

#include "core/store/project.h"
#include "importers/naming/dataset.h"

namespace kinelens {

/// The classes of an outside model, in the order of its outputs.
struct ClassList {
    QStringList names;
    const Dataset* dataset = nullptr; ///< Whose they are, if anyone's.

    /// From a data set's name, which gives its first classes, or from a file with a name on each line.
    static ClassList named(const QString& source, qsizetype count);
    /// "0", "1" and so on.
    static ClassList numbered(qsizetype count);

    /// Adds those that the project lacks, and all of the data set's.
    QList<ActionClass> store(const Project& project) const;
};

} // namespace kinelens
