#include "importers/scores/columns.h"

#include "core/files.h"
#include "core/result.h"
#include "core/store/hdf5.h"
#include "core/text.h"
#include "importers/containers/nd_array.h"
#include "importers/containers/torch_file.h"
#include "importers/containers/zip_archive.h"

#include <QFileInfo>
#include <QStringDecoder>

namespace kinelens {
namespace {

std::variant<Array, QStringList> columnOf(const QByteArray& npy) {
    const NpyHeader header = NpyHeader::of(npy);
    if (header.type.contains(u'U') || header.type.contains(u'S'))
        return fixedStrings(QByteArrayView(npy).sliced(header.start), header.type,
                            header.shape.empty() ? 1 : header.shape[0]);
    const NdArray array = NdArray::fromNpy(npy);
    return Array(array.shape(), array.floats());
}

FileColumns readHdf5(const QString& path) {
    const std::scoped_lock lock(hdf5Mutex());
    const HighFive::SilenceHDF5 quiet;
    const HighFive::File file(path.toStdString(), HighFive::File::ReadOnly, accessProperties());
    const HighFive::Group root = file.getGroup("/");
    FileColumns columns{.format = u"hdf5"_s};
    for (const std::string& name : root.listObjectNames()) {
        if (!isWanted(QString::fromStdString(name)) || root.getLinkType(name) != HighFive::LinkType::Hard ||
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

bool isWanted(const QString& name) {
    static const QStringList names = (nameColumns + u' ' + labelColumns + u' ' + scoreColumns).split(u' ');
    static const QRegularExpression others(
        u"\\A(feat(ure)?s?|embeddings?|(frame_|joint_)?attention|classes|class_names)\\z"_s);
    return names.contains(name.toLower()) || name.toLower().contains(others);
}

QStringList fixedStrings(QByteArrayView bytes, const QString& type, qint64 count) {
    const bool isWide = type.contains(u'U');
    const qint64 width = type.section(isWide ? u'U' : u'S', 1).toInt() * qint64{isWide ? 4 : 1};
    if (width < 1 || count > bytes.size() / width) fail(u"Its names are cut off."_s);
    QStringList texts;
    for (qint64 row = 0; row < count; ++row) {
        QStringDecoder decode(isWide ? QStringDecoder::Utf32LE : QStringDecoder::Utf8);
        texts << QString(decode(bytes.sliced(row * width, width))).remove(QChar());
    }
    return texts;
}

std::optional<FileColumns> readContainer(const QString& path) {
    const QByteArray head = readBytes(path, 8);
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (head.startsWith("\x89HDF")) return readHdf5(path);
    if (head.startsWith("\x93NUMPY")) return FileColumns{u"npy"_s, {{unnamedColumn, columnOf(readWhole(path))}}};
    if (head.startsWith('\x80') || suffix == u"pkl" || suffix == u"pickle") return readPickleColumns(path);
    if (!head.startsWith("PK") || suffix == u"xlsx") return {};
    FileColumns columns{.format = u"npz"_s};
    if (!listZip(path, u"/data.pkl"_s).isEmpty()) {
        columns.format = u"pytorch"_s;
        for (auto& [name, array] : readTorchWeights(path))
            columns.byName[QString::fromStdString(name).toLower()] = std::move(array);
    }
    for (const QString& name : listZip(path, u".npy"_s)) {
        // The others are listed only for errors. CTR-GCN keeps gigabytes of skeletons beside its labels.
        auto column =
            attempt([&] { return isWanted(name) ? columnOf(readZip(path, name + u".npy"_s).value({})) : Array(); });
        if (!column) fail(u"Its array %1: %2"_s.arg(inQuotes(name), column.error().message));
        columns.byName[name.toLower()] = std::move(*column);
    }
    return columns;
}

} // namespace kinelens
