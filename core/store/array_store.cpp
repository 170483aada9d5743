#include "core/store/array_store.h"

#include "core/files.h"
#include "core/store/database.h"
#include "core/store/growing_arrays.h"
#include "core/store/hdf5.h"

#include <QDir>

#include <hdf5.h>

namespace kinelens {
namespace {

void writeArray(HighFive::Group& group, const std::string& name, const Array& array) {
    const HighFive::DataSpace space(std::vector<std::size_t>(array.shape().begin(), array.shape().end()));
    array.visit(
        [&]<typename T>(std::span<const T> values) { group.createDataSet<T>(name, space).write_raw(values.data()); });
}

template <typename T>
Array readRows(const HighFive::DataSet& dataset, RowRange rows) {
    std::vector<std::size_t> count = dataset.getDimensions();
    std::vector<std::size_t> start(count.size());
    const std::size_t end = std::min<std::size_t>(rows.end, count.at(0));
    start[0] = std::min<std::size_t>(rows.begin, end);
    count[0] = end - start[0];
    Array array = Array::filled<T>({count.begin(), count.end()});
    if (count[0] > 0) dataset.select(start, count).read_raw(array.values<T>().data());
    return array;
}

} // namespace

/// Clips are mostly read in the order in which they were imported, so keeping one file open saves most opening.
struct ArrayStore::OpenFile {
    QString path;
    std::optional<HighFive::File> file;

    ~OpenFile() {
        const std::scoped_lock lock(hdf5Mutex());
        file.reset();
    }

    Array read(const QString& wanted, const std::string& group, const std::string& name, RowRange rows) {
        const std::scoped_lock lock(hdf5Mutex());
        const HighFive::SilenceHDF5 silence;
        if (!file || path != wanted) {
            file.emplace(wanted.toStdString(), HighFive::File::ReadOnly, accessProperties());
            path = wanted;
        }
        const HighFive::DataSet dataset = openDataset(openGroup(file->getGroup("/"), group), name);
        const HighFive::DataType type = dataset.getDataType();
        if (type.getClass() == HighFive::DataTypeClass::Float) return readRows<float>(dataset, rows);
        if (type.getSize() == 1) return readRows<std::uint8_t>(dataset, rows);
        return type.getSize() == 2 ? readRows<std::uint16_t>(dataset, rows) : readRows<std::int64_t>(dataset, rows);
    }
};

ArrayStore::ArrayStore(QString folder) : folder_(std::move(folder)), lastRead_(std::make_shared<OpenFile>()) {}

QString ArrayStore::write(const std::vector<const NamedArrays*>& groups) const {
    // Built in memory, then written as any other file is: whole, and on the disk before the database names it.
    struct InMemory {
        static void apply(hid_t properties) { H5Pset_fapl_core(properties, std::size_t{4} << 20U, false); }
    };
    const QString name = newUuid() + u".h5"_s;
    QByteArray image;
    {
        const std::scoped_lock lock(hdf5Mutex());
        HighFive::FileAccessProps properties = accessProperties();
        properties.add(InMemory{});
        HighFive::File file(name.toStdString(), HighFive::File::Truncate, properties);
        for (std::size_t index = 0; index < groups.size(); ++index) {
            HighFive::Group group = file.createGroup(std::to_string(index));
            for (const auto& [arrayName, array] : *groups[index])
                writeArray(group, arrayName, array);
        }
        file.flush();
        image.resize(H5Fget_file_image(file.getId(), nullptr, 0));
        if (H5Fget_file_image(file.getId(), image.data(), image.size()) <= 0)
            fail(u"HDF5 could not store the arrays."_s);
    }
    makeFolder(folder_);
    writeFile(QDir(folder_).filePath(name), image);
    return name;
}

QString ArrayStore::adopt(GrowingArrays& arrays) const {
    const QString name = newUuid() + u".h5"_s;
    arrays.keepAs(QDir(folder_).filePath(name));
    return name;
}

void ArrayStore::copyTo(const ArrayStore& other, const QString& file, const QSet<QString>& groups) const {
    const QString name = QFileInfo(file).fileName();
    const QString source = QDir(folder_).filePath(name), path = QDir(other.folder_).filePath(name);
    makeFolder(other.folder_);
    {
        const std::scoped_lock lock(hdf5Mutex());
        const HighFive::SilenceHDF5 silence;
        const HighFive::File original(source.toStdString(), HighFive::File::ReadOnly, accessProperties());
        if (std::cmp_greater(original.getNumberObjects(), groups.size())) {
            const HighFive::File copy(path.toStdString(), HighFive::File::Truncate, accessProperties());
            for (const QString& group : groups)
                if (H5Ocopy(openGroup(original.getGroup("/"), group.toStdString()).getId(), ".", copy.getId(),
                            qUtf8Printable(group), H5P_DEFAULT, H5P_DEFAULT) < 0)
                    fail(u"Cannot write %1."_s.arg(path));
            return;
        }
    }
    copyFile(source, path); // without the lock, since a long recording has a file to itself
}

void ArrayStore::removeUnfinished() const {
    for (const QFileInfo& file : QDir(folder_).entryInfoList({u'*' + GrowingArrays::suffix}, QDir::Files))
        QFile::remove(file.filePath());
}

ArrayReader ArrayStore::reader(const QString& file, const QString& group) const {
    return [open = lastRead_, path = QDir(folder_).filePath(QFileInfo(file).fileName()),
            groupName = group.toStdString()](const std::string& name, RowRange rows) {
        auto array = attempt([&] { return open->read(path, groupName, name, rows); });
        if (!array) fail(u"Cannot read %1: %2."_s.arg(path, array.error().message));
        return std::move(*array);
    };
}

} // namespace kinelens
