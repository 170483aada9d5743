// DeepLabCut's HDF5: the table of its CSV, in either of the forms that pandas writes.

#include "core/store/hdf5.h"
#include "importers/containers/pickle.h"
#include "importers/skeleton/deeplabcut.h"
#include "importers/skeleton/formats.h"

#include <QScopeGuard>

namespace kinelens {
namespace {

constexpr std::size_t mostValues = 400'000'000;

struct Table {
    QList<QStringList> columns;
    std::vector<float> values;

    void allocate(std::size_t rows) {
        if (columns.isEmpty() || rows > mostValues / columns.size())
            fail(u"its table is empty, or past the limit of 400 million values"_s);
        values.resize(rows * columns.size());
    }
};

/// The columns' names are a pickled list of tuples, and each row holds its values as one array.
Table readTableFormat(const HighFive::Group& group) {
    const HighFive::DataSet rows = openDataset(group, "table");
    const Pickle names(QByteArray::fromStdString(rows.getAttribute("values_block_0_kind").read<std::string>()));
    Table table;
    for (const PickleValue* column : names.root().items) {
        QStringList& levels = table.columns.emplaceBack();
        for (const PickleValue* level : std::span(column->items).first(std::min<std::size_t>(column->items.size(), 8)))
            levels << level->text();
    }
    table.allocate(rows.getElementCount());
    const hsize_t width = table.columns.size();
    const hid_t block = H5Tarray_create2(H5T_NATIVE_FLOAT, 1, &width),
                row = H5Tcreate(H5T_COMPOUND, width * sizeof(float));
    const auto close = qScopeGuard([&] {
        H5Tclose(row);
        H5Tclose(block);
    });
    if (H5Tinsert(row, "values_block_0", 0, block) < 0 ||
        H5Dread(rows.getId(), row, H5S_ALL, H5S_ALL, H5P_DEFAULT, table.values.data()) < 0)
        fail(u"its values cannot be read"_s);
    return table;
}

/// Each level of the names has a list of its words, and the index of each column's word.
Table readFixedFormat(const HighFive::Group& group) {
    const HighFive::DataSet values = openDataset(group, "block0_values");
    const std::vector<std::size_t> shape = values.getDimensions();
    if (shape.size() != 2 || std::cmp_greater(shape[1], 16 * mostJoints))
        fail(u"its values are not a table of joints"_s);
    Table table{.columns = QList<QStringList>(static_cast<qsizetype>(shape[1]))};
    for (int level = 0; group.exist("block0_items_level" + std::to_string(level)); ++level) {
        const auto words =
            openDataset(group, "block0_items_level" + std::to_string(level)).read<std::vector<std::string>>();
        const auto indices = openDataset(group, "block0_items_label" + std::to_string(level)).read<std::vector<int>>();
        for (qsizetype column = 0; column < table.columns.size(); ++column)
            table.columns[column] << QString::fromStdString(words.at(indices.at(column))).remove(QChar::Null);
    }
    table.allocate(shape[0]);
    values.read_raw(table.values.data());
    return table;
}

Table readTable(const QString& path) {
    const std::scoped_lock lock(hdf5Mutex());
    const HighFive::SilenceHDF5 silence;
    const HighFive::File file(path.toStdString(), HighFive::File::ReadOnly, accessProperties());
    const std::vector<std::string> keys = file.listObjectNames();
    if (keys.empty()) fail(u"it is empty"_s);
    const HighFive::Group group = openGroup(file.getGroup("/"), keys.front());
    if (!group.hasAttribute("pandas_type")) fail(u"it holds no pandas table"_s);
    return group.exist("table") ? readTableFormat(group) : readFixedFormat(group);
}

Capture readDeepLabCutHdf5(const QString& path) {
    const Result<Table> table = attempt([&] { return readTable(path); });
    if (!table) fail(u"It cannot be read as DeepLabCut's HDF5: %1."_s.arg(table.error().message));
    JointColumns columns;
    const qsizetype width = table->columns.size();
    for (qsizetype column = 0; column < width; ++column)
        addDeepLabCutColumn(columns, column, table->columns[column]);
    if (!columns.settle()) fail(u"Its table names no body part with an x and a y."_s);
    for (qsizetype row = 0; row < std::ssize(table->values) / width; ++row)
        columns.readRow(static_cast<double>(row),
                        [&](qsizetype column) { return table->values[row * width + column]; });
    return finishDeepLabCut(columns);
}

Match scoreDeepLabCutHdf5(const FileProbe& probe) {
    const bool byPandas = probe.bytes.startsWith("\x89HDF") && probe.bytes.contains("PYTABLES_FORMAT_VERSION");
    return matchBy(probe.suffix == u"h5" && probe.name.contains(u"DLC"), byPandas);
}

} // namespace

Importer deepLabCutHdf5Importer() {
    return {.name = u"deeplabcut-hdf5"_s,
            .title = u"DeepLabCut (.h5)"_s,
            .kind = skeletonKindName,
            .score = scoreDeepLabCutHdf5,
            .list = wholeFile(readDeepLabCutHdf5)};
}

} // namespace kinelens
