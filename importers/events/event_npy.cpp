// Events in a NumPy file: records with named fields, or a table with a row or a column for each event.

#include "importers/containers/nd_array.h"
#include "importers/events/event_table.h"
#include "importers/events/formats.h"

namespace kinelens {
namespace {

struct Column {
    ReadNumber read;
    qint64 offset;
    qint64 stride;
};

struct NpyTable {
    QStringList names;
    std::vector<Column> columns;
    qint64 rows = 0;
    qint64 firstByte;

    explicit NpyTable(const NpyHeader& header) : firstByte(header.start) {
        if (header.type.startsWith(u'['))
            addFields(header);
        else
            addColumns(header);
    }

    void addFields(const NpyHeader& header) {
        static const QRegularExpression field(uR"(\(\s*(?:\('[^']*',\s*)?'([^']*)'\)?,\s*'([<>|=]\w(\d+))'\s*\))"_s);
        qint64 size = 0;
        for (const QRegularExpressionMatch& found : field.globalMatch(header.type)) {
            if (!found.captured(2).contains(u'V')) { // that is padding
                names << found.captured(1);
                columns.push_back({numberReader(found.captured(2)), header.start + size, 0});
            }
            size += found.captured(3).left(6).toInt();
        }
        if (header.shape.size() != 1 || columns.empty() || header.type.contains(QRegularExpression(uR"(\(\d)"_s)))
            fail(u"Its records are not plain numbers in one list."_s);
        for (Column& column : columns)
            column.stride = size;
        rows = header.shape[0];
    }

    void addColumns(const NpyHeader& header) {
        if (header.shape.size() != 2) fail(u"Its array is not a table."_s);
        const bool sideways = header.shape[0] == 4 && header.shape[1] > 4;
        const qint64 width = header.shape[sideways ? 0 : 1], size = header.type.back().digitValue();
        rows = header.shape[sideways ? 1 : 0];
        if (width < 4 || width > 64 || rows < 0 || rows > qint64{1} << 40)
            fail(u"Its array is not a table of events."_s);
        const bool byColumn = sideways != header.fortranOrder;
        for (qint64 column = 0; column < width; ++column)
            columns.push_back({numberReader(header.type), header.start + column * size * (byColumn ? rows : 1),
                               size * (byColumn ? 1 : width)});
    }

    std::vector<double> read(ByteSource& source, qint64 first, qint64 most) const {
        const qint64 count = std::min(most, rows - first);
        std::vector<double> values(count * columns.size());
        QByteArrayView bytes;
        qint64 start = 0;
        for (std::size_t index = 0; index < columns.size() && count > 0; ++index) {
            const auto [readNumber, offset, stride] = columns[index];
            if (index == 0 || offset + first * stride >= start + stride) { // it is not among the records at hand
                start = (index == 0 ? firstByte : offset) + first * stride;
                source.seek(start);
                bytes = source.take(count * stride);
            }
            const qint64 within = offset + first * stride - start;
            if (bytes.size() < count * stride) fail(u"It is cut off."_s);
            for (qint64 row = 0; row < count; ++row)
                values[row * columns.size() + index] = readNumber(bytes.data() + within + row * stride);
        }
        return values;
    }
};

NpyTable tableOf(ByteSource& source) {
    return NpyTable(NpyHeader::of(source.peek(1 << 16)));
}

void scanNpy(const QString& path, EventTable& table) {
    constexpr qint64 rowsAtOnce = 1 << 14;
    ByteSource source(path);
    const NpyTable file = tableOf(source);
    table.names = file.names;
    for (qint64 first = 0; first < file.rows; first += rowsAtOnce)
        table.add({file.read(source, first, rowsAtOnce), std::ssize(file.columns)});
}

Match scoreNpy(const FileProbe& probe) {
    if (!probe.bytes.startsWith("\x93NUMPY")) return Match::None;
    const auto fits = attempt([&] {
        ByteSource source(probe.path);
        const NpyTable file = tableOf(source);
        return probe.asksForEvents || EventColumns::fromNames(file.names).isWhole() ||
               looksLikeEvents(file.names, {file.read(source, 0, 1000), std::ssize(file.columns)});
    });
    return matchByContent(true, fits.value_or(false));
}

} // namespace

Importer eventNpyImporter() {
    return tableImporter(u"event-npy"_s, u"events in NumPy (.npy)"_s, scoreNpy, scanNpy);
}

} // namespace kinelens
