#include "core/store/growing_arrays.h"

#include "core/files.h"
#include "core/store/array_store.h"
#include "core/store/database.h"
#include "core/store/hdf5.h"

#include <filesystem>

namespace kinelens {
namespace {

template <typename T>
HighFive::DataSet createEmpty(HighFive::Group& group, const std::string& name, const Shape& shape) {
    constexpr std::int64_t chunkValues = 1 << 17;
    std::vector<std::size_t> extents(shape.begin(), shape.end()), most = extents;
    std::vector<hsize_t> chunk(shape.begin(), shape.end());
    extents[0] = 0;
    most[0] = HighFive::DataSpace::UNLIMITED;
    chunk[0] = std::clamp<std::int64_t>(chunkValues / elementCount({shape.begin() + 1, shape.end()}), 1,
                                        std::max<std::int64_t>(shape[0], 1));
    HighFive::DataSetCreateProps properties;
    properties.add(HighFive::Chunking(chunk));
    return group.createDataSet<T>(name, HighFive::DataSpace(extents, most), properties);
}

template <typename T>
void appendRows(HighFive::Group& group, const std::string& name, const Shape& shape, std::span<const T> values) {
    HighFive::DataSet dataset = group.exist(name) ? group.getDataSet(name) : createEmpty<T>(group, name, shape);
    std::vector<std::size_t> extents = dataset.getDimensions(), start(extents.size());
    start[0] = std::exchange(extents[0], extents[0] + shape[0]);
    dataset.resize(extents);
    if (!values.empty())
        dataset.select(start, std::vector<std::size_t>(shape.begin(), shape.end())).write_raw(values.data());
}

template <typename Work>
void write(const QString& path, const Work& work) {
    const std::scoped_lock lock(hdf5Mutex());
    const HighFive::SilenceHDF5 silence;
    if (const auto done = attempt(work); !done)
        fail(u"Cannot write in %1. Is the disk full? (%2)"_s.arg(QFileInfo(path).path(), done.error().message));
}

} // namespace

struct GrowingArrays::OpenFile {
    HighFive::File file;
    HighFive::Group group;
};

GrowingArrays::GrowingArrays(const QString& folder, QString group)
    : path_(QDir(folder).filePath(newUuid() + suffix)), group_(std::move(group)) {
    makeFolder(folder);
    write(path_, [&] {
        HighFive::File file(path_.toStdString(), HighFive::File::Excl, accessProperties());
        open_ = std::make_unique<OpenFile>(file, file.createGroup(group_.toStdString()));
    });
}

GrowingArrays::~GrowingArrays() {
    const std::scoped_lock lock(hdf5Mutex());
    open_.reset();
    QFile::remove(path_);
}

void GrowingArrays::append(const std::string& name, const Array& rows) {
    write(path_, [&] { rows.visit([&](auto values) { appendRows(open_->group, name, rows.shape(), values); }); });
}

void GrowingArrays::describe(const std::string& group, const QVariantMap& attributes) {
    write(path_, [&] {
        HighFive::Group described = open_->group.getGroup(group);
        for (const auto& [key, value] : attributes.asKeyValueRange()) {
            const std::string name = key.toStdString();
            if (described.hasAttribute(name)) continue;
            if (value.typeId() == QMetaType::LongLong)
                described.createAttribute(name, std::int64_t{value.toLongLong()});
            else if (value.typeId() == QMetaType::Double)
                described.createAttribute(name, value.toDouble());
            else
                described.createAttribute(name, value.toString().toStdString());
        }
    });
}

void GrowingArrays::close() {
    write(path_, [&] {
        if (const auto open = std::move(open_)) open->file.flush();
    });
}

ArrayReader GrowingArrays::reader() {
    close();
    return ArrayStore(QFileInfo(path_).path()).reader(path_, group_);
}

void GrowingArrays::keepAs(const QString& path) {
    close();
    flushToDisk(path_);
    std::error_code error;
    std::filesystem::rename(path_.toStdU16String(), path.toStdU16String(), error);
    if (error) fail(u"Cannot write %1: %2."_s.arg(path, QString::fromStdString(error.message())));
}

} // namespace kinelens
