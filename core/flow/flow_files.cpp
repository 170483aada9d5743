#include "core/flow/flow_files.h"

#include "core/files.h"
#include "core/video/codecs.h"
#include "core/video/frame_files.h"

#include <QtEndian>

namespace kinelens {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(FlowField::Step) == 8);
constexpr qsizetype floHeaderBytes = 12;

} // namespace

FlowField readFlo(const QString& path) {
    const QByteArray head = readBytes(path, floHeaderBytes);
    if (head.size() < floHeaderBytes || !head.startsWith(floMagic))
        fail(u"%1 does not start as a .flo file does."_s.arg(path));
    const qint64 width = qFromLittleEndian<qint32>(head.data() + 4),
                 height = qFromLittleEndian<qint32>(head.data() + 8);
    if (std::min(width, height) < 1 || std::max(width, height) > longestPictureSide ||
        QFileInfo(path).size() != floHeaderBytes + 8 * width * height)
        fail(u"%1 is damaged: its size does not fit %2 pixels."_s.arg(path, u"%1 x %2"_s.arg(width).arg(height)));
    FlowField flow(static_cast<int>(width), static_cast<int>(height));
    const QByteArray bytes = readWhole(path).mid(floHeaderBytes, 8 * width * height);
    std::memcpy(static_cast<void*>(flow.steps.data()), bytes.constData(), bytes.size());
    return flow;
}

void writeFlo(const QString& path, const FlowField& flow) {
    const std::array<qint32, 2> size{flow.width, flow.height};
    writeFile(path, floMagic.toByteArray()
                        .append(QByteArrayView(std::as_bytes(std::span(size))))
                        .append(QByteArrayView(std::as_bytes(std::span(flow.steps)))));
}

FlowField readDenseflow(const QString& xPath, const QString& yPath, float bound) {
    const QImage across = readImage(xPath, QImage::Format_Grayscale8),
                 down = readImage(yPath, QImage::Format_Grayscale8);
    if (across.size() != down.size()) fail(u"%1 and %2 differ in size."_s.arg(xPath, yPath));
    // No byte stands for 0 exactly. Stillness is written as 128, so that is read as still.
    const auto pixels = [&](uchar byte) { return byte == 128 ? 0 : bound * (static_cast<float>(byte) / 127.5F - 1); };
    FlowField flow(across.width(), across.height());
    for (int y = 0; y < flow.height; ++y)
        for (int x = 0; x < flow.width; ++x)
            flow.at(x, y) = {pixels(across.constScanLine(y)[x]), pixels(down.constScanLine(y)[x])};
    return flow;
}

void writeDenseflow(const QString& xPath, const QString& yPath, const FlowField& flow, float bound) {
    for (const auto& [path, part] : {std::pair(xPath, &FlowField::Step::u), std::pair(yPath, &FlowField::Step::v)}) {
        QImage image(flow.width, flow.height, QImage::Format_Grayscale8);
        for (int y = 0; y < flow.height; ++y)
            for (int x = 0; x < flow.width; ++x)
                image.scanLine(y)[x] =
                    qRound(127.5F * (1 + std::clamp(flow.at(x, y).orStill().*part / bound, -1.0F, 1.0F)));
        writeImage(path, image);
    }
}

} // namespace kinelens
