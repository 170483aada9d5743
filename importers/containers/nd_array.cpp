#include "importers/containers/nd_array.h"

#include "core/result.h"
#include "core/text.h"

#include <QFloat16>
#include <QRegularExpression>
#include <QtEndian>

namespace kinelens {
namespace {

template <typename Number>
ReadNumber readerOf(bool bigEndian) {
    if (bigEndian) return [](const char* at) { return static_cast<double>(qFromBigEndian<Number>(at)); };
    return [](const char* at) { return static_cast<double>(qFromLittleEndian<Number>(at)); };
}

constexpr QByteArrayView npyMagic = "\x93NUMPY";

} // namespace

ReadNumber numberReader(const QString& type) {
    const bool big = type.startsWith(u'>');
    const QHash<QString, ReadNumber> readers{
        {u"f2"_s, readerOf<qfloat16>(big)}, {u"f4"_s, readerOf<float>(big)},   {u"f8"_s, readerOf<double>(big)},
        {u"i1"_s, readerOf<qint8>(big)},    {u"i2"_s, readerOf<qint16>(big)},  {u"i4"_s, readerOf<qint32>(big)},
        {u"i8"_s, readerOf<qint64>(big)},   {u"u1"_s, readerOf<quint8>(big)},  {u"u2"_s, readerOf<quint16>(big)},
        {u"u4"_s, readerOf<quint32>(big)},  {u"u8"_s, readerOf<quint64>(big)}, {u"b1"_s, readerOf<quint8>(big)}};
    const ReadNumber reader = readers.value(type.mid(1));
    if (reader == nullptr)
        fail(type.contains(u'O') ? u"It holds Python objects, not an array of numbers."_s
                                 : u"Its values are of the type %1, which is not a number."_s.arg(inQuotes(type)));
    return reader;
}

NdArray::NdArray(Shape shape, const QString& type, bool fortranOrder, QByteArrayView bytes,
                 std::shared_ptr<const void> owner)
    : shape_(std::move(shape)), strides_(shape_.size()), read_(numberReader(type)), data_(bytes.data()),
      owner_(std::move(owner)) {
    qint64 size = type.back().digitValue();
    bool impossible = rank() > 32;
    for (qsizetype step = 0; step < rank(); ++step) {
        const qsizetype axis = fortranOrder ? step : rank() - 1 - step;
        strides_[axis] = size;
        impossible = impossible || shape_[axis] < 0 || qMulOverflow<qint64>(size, shape_[axis], &size);
    }
    if (impossible || size > bytes.size())
        fail(u"It is cut off: %1 do not fill an array of %2."_s.arg(counted(bytes.size(), u"byte"_s), describeShape()));
}

NpyHeader NpyHeader::of(const QByteArray& contents) {
    if (!contents.startsWith(npyMagic) || contents.size() < 12) fail(u"It does not start as a NumPy file does."_s);
    const bool shortHeader = contents.at(6) == 1;
    const qsizetype start = shortHeader ? 10 : 12;
    const qsizetype length = shortHeader ? qFromLittleEndian<quint16>(contents.constData() + 8)
                                         : qFromLittleEndian<quint32>(contents.constData() + 8);
    if (start + length > contents.size()) fail(u"It is cut off within its header."_s);
    const QString header = QString::fromUtf8(contents.mid(start, length));
    const auto find = [&](const QString& pattern) {
        const QRegularExpressionMatch match = QRegularExpression(pattern).match(header);
        if (!match.hasMatch()) fail(u"Its header does not describe a plain array."_s);
        return match.captured(1);
    };
    Shape shape;
    for (const QString& extent :
         find(uR"('shape':\s*\(([^)]*)\))"_s).remove(u' ').remove(u'L').split(u',', Qt::SkipEmptyParts))
        shape.push_back(extent.toLongLong());
    const QString type = find(uR"('descr':\s*('[^']+'|\[.*\]))"_s);
    return {.shape = shape,
            .type = type.startsWith(u'[') ? type : type.mid(1).chopped(1),
            .fortranOrder = find(uR"('fortran_order':\s*(\w+))"_s) == u"True",
            .start = start + length};
}

NdArray NdArray::fromNpy(const QByteArray& contents) {
    const NpyHeader header = NpyHeader::of(contents);
    if (header.type.startsWith(u'[')) fail(u"Its header does not describe a plain array."_s);
    const auto owner = std::make_shared<const QByteArray>(contents);
    return {header.shape, header.type, header.fortranOrder, QByteArrayView(*owner).sliced(header.start), owner};
}

NdArray NdArray::at(std::int64_t index) const {
    NdArray part = *this;
    part.data_ += index * strides_.at(0);
    part.shape_.erase(part.shape_.begin());
    part.strides_.erase(part.strides_.begin());
    return part;
}

NdArray NdArray::permuted(const std::vector<qsizetype>& order) const {
    NdArray view = *this;
    view.shape_.clear();
    view.strides_.clear();
    for (const qsizetype axis : order) {
        view.shape_.push_back(axis < 0 ? 1 : shape_.at(axis));
        view.strides_.push_back(axis < 0 ? 0 : strides_.at(axis));
    }
    return view;
}

NdArray NdArray::unflattened(const Shape& extents) const {
    NdArray view = *this;
    view.shape_.pop_back();
    view.strides_.pop_back();
    std::int64_t within = elementCount(extents);
    for (const std::int64_t extent : extents) {
        within /= extent;
        view.shape_.push_back(extent);
        view.strides_.push_back(within * strides_.back());
    }
    return view;
}

std::vector<float> NdArray::floats() const {
    std::vector<float> values;
    if (std::ranges::contains(shape_, 0)) return values;
    values.reserve(elementCount(shape_));
    appendValues(values, data_, 0);
    return values;
}

void NdArray::appendValues(std::vector<float>& values, const char* start, qsizetype axis) const {
    if (axis == rank()) values.push_back(static_cast<float>(read_(start)));
    for (std::int64_t index = 0; axis < rank() && index < shape_[axis]; ++index)
        appendValues(values, start + index * strides_[axis], axis + 1);
}

QByteArray npyHeader(const QByteArray& type, const Shape& shape) {
    QByteArray header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (";
    for (const qint64 extent : shape)
        header += QByteArray::number(extent) + ", ";
    header += "), }";
    // The values start at a multiple of 64 bytes.
    constexpr qsizetype before = 10;
    header.resize((before + header.size()) / 64 * 64 + 63 - before, ' ');
    header += '\n';
    const quint16_le length(static_cast<quint16>(header.size()));
    return npyMagic.toByteArray()
        .append("\x01\x00", 2)
        .append(reinterpret_cast<const char*>(&length), 2)
        .append(header);
}

QByteArray toNpy(const Array& array) {
    return npyHeader(array.holds<float>() ? "<f4" : "<i8", array.shape()).append(QByteArrayView(array.bytes()));
}

} // namespace kinelens
