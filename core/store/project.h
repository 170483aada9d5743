#pragma once

#include "core/catalog.h"
#include "core/store/array_store.h"
#include "core/store/database.h"

namespace kinelens {

/// An open project folder. It belongs to one thread: another thread opens the folder for itself.
class Project {
public:
    static Project open(const QString& folder);
    static Project openOrCreate(const QString& folder);
    static bool existsAt(const QString& folder);

    const QString& folder() const { return folder_; }
    Database& database() const { return *database_; }
    const ArrayStore& arrays() const { return arrays_; }

    /// A file that the stream refers to is looked for from the project's folder, and then where it was imported.
    StoredStream storedStream(const StreamInfo& stream) const;
    std::shared_ptr<Stream> openStream(const StreamInfo& stream) const;
    /// A recording's details, with any file named in both of those ways.
    QJsonObject detailsToStore(QJsonObject details) const;

    /// Changes whenever another connection, in this process or another, has written.
    qint64 outsideChanges() const;

private:
    Project(const QString& folder, bool create);

    QString folder_;
    std::unique_ptr<Database> database_;
    ArrayStore arrays_;
};

} // namespace kinelens
