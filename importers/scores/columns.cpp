#include "importers/scores/columns.h"

#include "core/files.h"
#include "core/result.h"
#include "core/store/hdf5.h"
#include "core/text.h"
#include "importers/containers/nd_array.h"
#include "importers/containers/zip_archive.h"

#include <QFileInfo>
#include <QStringDecoder>

namespace kinelens {
namespace {

std::variant<Array, QStringList> columnOf(const QByteArray& npy) {
    const NpyHeader header = NpyHeader::of(npy);
    const bool isWide = header.type.mid(1, 1) == u"U";
    if (!isWide && header.type.mid(1, 1) != u"S") {
        const NdArray array = NdArray::fromNpy(npy);
        return Array(array.shape(), array.floats());
    }
    const qint64 width = header.type.mid(2).toInt() * qint64{isWide ? 4 : 1};
    if (width < 1 || header.shape.size() != 1 || header.shape[0] > (npy.size() - header.start) / width)
        fail(u"Its names are cut off, or are not one list."_s);
    QStringList texts;
    for (qint64 row = 0; row < header.shape[0]; ++row) {
        QStringDecoder decode(isWide ? QStringDecoder::Utf32LE : QStringDecoder::Utf8);
        texts << QString(decode(QByteArrayView(npy).sliced(header.start + row * width, width))).remove(QChar());
    }
    return texts;
}

FileColumns readHdf5(const QString& path) {
    const std::scoped_lock lock(hdf5Mutex());
    const HighFive::SilenceHDF5 quiet;
    const HighFive::File file(path.toStdString(), HighFive::File::ReadOnly, accessProperties());
    const HighFive::Group root = file.getGroup("/");
    FileColumns columns{.format = u"hdf5"_s};
    for (const std::string& name : root.listObjectNames()) {
        if (root.getLinkType(name) != HighFive::LinkType::Hard ||
            root.getObjectType(name) != HighFive::ObjectType::Dataset)
            continue;
        const HighFive::DataSet dataset = openDataset(root, name);
        if (dataset.getElementCount() > 1'000'000'000) fail(u"It has more than a billion values, the limit."_s);
        auto& column = columns.byName[QString::fromStdString(name).toLower()];
        if (dataset.getDataType().getClass() == HighFive::DataTypeClass::String) {
            QStringList texts;
            for (const std::string& text : dataset.read<std::vector<std::string>>())
                texts << QString::fromStdString(text).remove(QChar());
            column = texts;
        } else {
            Array values = Array::filled(Shape(std::from_range, dataset.getDimensions()));
            dataset.read_raw(values.values().data());
            column = std::move(values);
        }
    }
    return columns;
}

} // namespace

std::optional<FileColumns> readContainer(const QString& path) {
    const QByteArray head = readBytes(path, 8);
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (head.startsWith("\x89HDF")) return readHdf5(path);
    if (head.startsWith("\x93NUMPY")) return FileColumns{u"npy"_s, {{unnamedColumn, columnOf(readWhole(path))}}};
    if (head.startsWith('\x80') || suffix == u"pkl" || suffix == u"pickle") return readPickleColumns(path);
    if (!head.startsWith("PK") || suffix == u"xlsx") return {};
    FileColumns columns{.format = u"npz"_s};
    for (const QString& name : listZip(path, u".npy"_s))
        if (!name.startsWith(u"x_")) // CTR-GCN keeps gigabytes of skeletons beside its labels
            columns.byName[name.toLower()] = columnOf(readZip(path, name + u".npy"_s).value({}));
    return columns;
}

} // namespace kinelens
