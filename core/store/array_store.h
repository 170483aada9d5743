#pragma once

#include "core/streams/stream.h"

namespace kinelens {

/// A project's arrays/ folder: HDF5 files that are written once, with a group for each stream. Safe from any thread,
/// but HDF5 has one lock, so never call it from the window's.
class ArrayStore {
public:
    explicit ArrayStore(QString folder);

    /// Returns the new file's name. The groups are named by their index.
    QString write(const std::vector<const NamedArrays*>& groups) const;
    /// Likewise, for arrays that grew in this folder.
    QString adopt(GrowingArrays& arrays) const;
    /// Writes a file of the same name there, with only these groups.
    void copyTo(const ArrayStore& other, const QString& file, const QSet<QString>& groups) const;
    /// Clears away what was growing when an import was killed. No other may be under way.
    void removeUnfinished() const;
    const QString& folder() const { return folder_; }

    ArrayReader reader(const QString& file, const QString& group) const;

private:
    struct OpenFile;

    QString folder_;
    std::shared_ptr<OpenFile> lastRead_;
};

} // namespace kinelens
