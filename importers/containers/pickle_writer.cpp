#include "importers/containers/pickle_writer.h"

#include "core/result.h"
#include "core/text.h"

#include <QtEndian>

namespace kinelens {

void PickleWriter::withLength(const char* code, QByteArrayView bytes) {
    if (!std::in_range<quint32>(bytes.size())) fail(u"An array of more than 4 GB does not fit in a pickle."_s);
    const quint32_le length(static_cast<quint32>(bytes.size()));
    file_.write(code);
    file_.write(reinterpret_cast<const char*>(&length), sizeof length);
    file_.write(bytes.data(), bytes.size());
}

void PickleWriter::text(const QString& value) {
    withLength("X", value.toUtf8());
}

void PickleWriter::texts(const QStringList& values) {
    begin();
    for (const QString& value : values)
        text(value);
    endList();
}

void PickleWriter::integer(qint64 value) {
    file_.write(QByteArray('L' + QByteArray::number(value) + "L\n"));
}

void PickleWriter::array(const Array& values) {
    // An empty array, then its state: a version, the shape, the type with a state of its own, the order and the bytes.
    file_.write("cnumpy.core.multiarray\n_reconstruct\n(cnumpy\nndarray\n(I0\ntVb\ntR(I1\n(");
    for (const qint64 extent : values.shape())
        integer(extent);
    file_.write("tcnumpy\ndtype\n(");
    text(values.holds<float>() ? u"f4"_s : u"i8"_s);
    file_.write("\x89\x88tR(I3\nV<\nNNNI-1\nI-1\nI0\ntb\x89");
    withLength("B", QByteArrayView(values.bytes()));
    file_.write("tb");
}

} // namespace kinelens
