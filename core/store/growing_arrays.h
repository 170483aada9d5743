#pragma once

#include "core/streams/stream.h"

namespace kinelens {

/// Arrays too long for memory, which grow in one group of an HDF5 file. The file has a temporary name, and goes with
/// this object unless it is kept.
class GrowingArrays {
public:
    /// What a temporary name ends in.
    static constexpr auto suffix = ".h5.part"_L1;

    explicit GrowingArrays(const QString& folder, QString group = u"0"_s);
    ~GrowingArrays();

    void append(const std::string& name, const Array& rows);
    /// Gives one of its own groups attributes, as whole numbers, other numbers or text.
    void describe(const std::string& group, const QVariantMap& attributes);

    /// These two end the growing.
    ArrayReader reader();
    /// Puts the file on the disk for good, in place of any that has this path.
    void keepAs(const QString& path);

private:
    struct OpenFile;

    void close();

    QString path_;
    QString group_;
    std::unique_ptr<OpenFile> open_;
};

} // namespace kinelens
