// A safetensors file is the header's length in 8 bytes, a JSON header, then the values, all little-endian.

#include "core/store/safetensors.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QtEndian>

#include <bit>

namespace kinelens {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr qint64 lengthBytes = 8;
constexpr auto metadataKey = "__metadata__"_L1;
// The format's metadata holds strings alone, so ours is JSON within one.
constexpr auto ownKey = "kinelens"_L1;

Array readArray(QFile& file, qint64 dataStart, const QString& name, const QJsonValue& entry) {
    const QString type = entry[u"dtype"].toString();
    if (type != u"F32" && type != u"I64") fail(u"%1 has the type %2, not F32 or I64"_s.arg(name, type));
    const qint64 begin = entry[u"data_offsets"][0].toInteger(-1);
    const qint64 end = entry[u"data_offsets"][1].toInteger(-1);
    if (begin < 0 || end < begin || end > file.size() - dataStart) fail(u"%1 lies past its end"_s.arg(name));

    Shape shape;
    qint64 bytes = type == u"F32" ? 4 : 8;
    bool impossible = false;
    for (const auto extent : entry[u"shape"].toArray()) {
        shape.push_back(extent.toInteger(-1));
        impossible = impossible || shape.back() < 0 || qMulOverflow<qint64>(bytes, shape.back(), &bytes);
    }
    if (impossible || bytes != end - begin) fail(u"the shape of %1 does not fit its size"_s.arg(name));

    Array array = type == u"F32" ? Array::filled<float>(shape) : Array::filled<std::int64_t>(shape);
    if (!file.seek(dataStart + begin) ||
        file.read(reinterpret_cast<char*>(array.writableBytes().data()), bytes) != bytes)
        fail(file.errorString());
    return array;
}

TensorFile readContents(const QString& path, const QStringList& only) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) fail(file.errorString());
    const QByteArray length = file.read(lengthBytes);
    const qint64 headerBytes = length.size() == lengthBytes ? qFromLittleEndian<qint64>(length.data()) : -1;
    if (headerBytes < 0 || headerBytes > file.size() - lengthBytes) fail(u"its header is cut off"_s);
    const QJsonDocument document = QJsonDocument::fromJson(file.read(headerBytes));
    if (!document.isObject()) fail(u"its header is not JSON"_s);

    TensorFile contents;
    const QJsonObject header = document.object();
    contents.metadata = QJsonDocument::fromJson(header[metadataKey][ownKey].toString().toUtf8()).object();
    for (const QString& name : header.keys())
        if (name != metadataKey && (only.isEmpty() || only.contains(name)))
            contents.arrays[name.toStdString()] = readArray(file, lengthBytes + headerBytes, name, header[name]);
    return contents;
}

} // namespace

void writeSafetensors(const QString& path, const TensorFile& contents) {
    const QString metadata = QString::fromUtf8(QJsonDocument(contents.metadata).toJson(QJsonDocument::Compact));
    QJsonObject header{{metadataKey, QJsonObject{{ownKey, metadata}}}};
    qint64 offset = 0;
    for (const auto& [name, array] : contents.arrays) {
        QJsonArray shape;
        for (const qint64 extent : array.shape())
            shape << extent;
        const qint64 end = offset + std::ssize(array.bytes());
        header[QString::fromStdString(name)] = QJsonObject{{u"dtype"_s, array.holds<float>() ? u"F32"_s : u"I64"_s},
                                                           {u"shape"_s, shape},
                                                           {u"data_offsets"_s, QJsonArray{offset, end}}};
        offset = end;
    }
    QByteArray text = QJsonDocument(header).toJson(QJsonDocument::Compact);
    text.resize((text.size() + 7) / 8 * 8, ' ');

    writeFile(path, [&](QIODevice& file) {
        const qint64 length = text.size();
        file.write(reinterpret_cast<const char*>(&length), lengthBytes);
        file.write(text);
        for (const auto& [name, array] : contents.arrays)
            file.write(reinterpret_cast<const char*>(array.bytes().data()), std::ssize(array.bytes()));
    });
}

TensorFile readSafetensors(const QString& path, const QStringList& only) {
    auto contents = attempt([&] { return readContents(path, only); });
    if (!contents) fail(u"Cannot read %1: %2."_s.arg(path, contents.error().message));
    return std::move(*contents);
}

} // namespace kinelens
