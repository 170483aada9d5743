#pragma once

#include "core/result.h"
#include "core/text.h"

#include <QFile>
#include <QtEndian>

namespace kinelens {

/// Reads a file of any length a part at a time.
class ByteSource {
public:
    explicit ByteSource(const QString& path) : file_(path) {
        if (!file_.open(QIODevice::ReadOnly)) fail(u"It cannot be read: %1."_s.arg(file_.errorString()));
        size_ = file_.size();
    }

    qint64 position() const { return file_.pos(); }
    qint64 left() const { return size_ - position(); }
    void seek(qint64 position) { file_.seek(std::clamp<qint64>(position, 0, size_)); }
    QByteArray peek(qint64 most) { return file_.peek(most); }

    /// Fewer at the end of the file. They stay valid until the next call.
    QByteArrayView take(qint64 most) {
        takeInto(buffer_, most);
        return buffer_;
    }

    void takeInto(QByteArray& bytes, qint64 most) {
        bytes.resize(std::clamp<qint64>(most, 0, left()));
        if (file_.read(bytes.data(), bytes.size()) != bytes.size())
            fail(u"It cannot be read to its end: %1."_s.arg(file_.errorString()));
    }

    /// Throws, naming `what`, if the file ends first.
    QByteArrayView takeAll(qint64 count, const char* what) {
        if (count < 0 || count > left()) fail(u"It is cut off within its %1."_s.arg(what));
        return take(count);
    }

    /// Whole records, up to `most` of them. Empty at the end.
    QByteArrayView takeRecords(qint64 size, qint64 most) { return take(std::min(most, left() / size) * size); }

private:
    QFile file_;
    qint64 size_ = 0;
    QByteArray buffer_;
};

template <typename Number>
Number littleAt(QByteArrayView bytes, qsizetype offset) {
    return qFromLittleEndian<Number>(bytes.data() + offset);
}

} // namespace kinelens
