#include "importers/skeleton/writers.h"

#include <QBuffer>
#include <QImage>

namespace kinelens {

QByteArray skeletonPicture(const Stream& stream, const WriteOptions& options) {
    constexpr int side = 640;
    const qsizetype frame = checkedFrame(stream, options.frame.value_or(std::ssize(stream.frameTimes()) / 2));
    QBuffer buffer;
    stream.glimpses({side, side}, {&frame, 1}).first().save(&buffer, "PNG");
    return buffer.data();
}

} // namespace kinelens
