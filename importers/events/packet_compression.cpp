#include "importers/events/packet_compression.h"

#include "core/result.h"
#include "core/text.h"

namespace kinelens {

QByteArrayView Decompressor::apply(aedat4::Compression compression, QByteArrayView packet) {
    if (compression == aedat4::Compression_None) return packet;
    // LZ4 writes straight into the target only where a whole block of 64 KB would fit.
    plain_.resize(std::max(plain_.size(), std::min<qsizetype>(largestPacket, 4 * packet.size() + (1 << 16))));
    qsizetype written = 0;
    while (compression <= aedat4::Compression_Lz4High ? stepLz4(packet, written) : stepZstd(packet, written)) {
        if (written < plain_.size() && packet.isEmpty()) fail(u"The packet is cut off."_s);
        if (written >= largestPacket) fail(u"The packet is too large."_s);
        if (written == plain_.size()) plain_.resize(2 * written);
    }
    return QByteArrayView(plain_).first(written);
}

bool Decompressor::stepLz4(QByteArrayView& packet, qsizetype& written) {
    if (!lz4_) LZ4F_createDecompressionContext(std::out_ptr(lz4_), LZ4F_VERSION);
    std::size_t made = plain_.size() - written, used = packet.size();
    const std::size_t more = LZ4F_decompress(lz4_.get(), plain_.data() + written, &made, packet.data(), &used, nullptr);
    if (LZ4F_isError(more) != 0) fail(QString::fromUtf8(LZ4F_getErrorName(more)));
    packet.slice(static_cast<qsizetype>(used));
    written += static_cast<qsizetype>(made);
    return more != 0;
}

bool Decompressor::stepZstd(QByteArrayView& packet, qsizetype& written) {
    if (!zstd_) zstd_.reset(ZSTD_createDCtx());
    ZSTD_inBuffer input{packet.data(), static_cast<std::size_t>(packet.size()), 0};
    ZSTD_outBuffer output{plain_.data(), static_cast<std::size_t>(plain_.size()), static_cast<std::size_t>(written)};
    const std::size_t more = ZSTD_decompressStream(zstd_.get(), &output, &input);
    if (ZSTD_isError(more) != 0) fail(QString::fromUtf8(ZSTD_getErrorName(more)));
    packet.slice(static_cast<qsizetype>(input.pos));
    written = static_cast<qsizetype>(output.pos);
    return more != 0;
}

QByteArray compressLz4(QByteArrayView plain) {
    QByteArray packed(static_cast<qsizetype>(LZ4F_compressFrameBound(plain.size(), nullptr)), Qt::Uninitialized);
    const std::size_t size = LZ4F_compressFrame(packed.data(), packed.size(), plain.data(), plain.size(), nullptr);
    if (LZ4F_isError(size) != 0) fail(QString::fromUtf8(LZ4F_getErrorName(size)));
    packed.truncate(static_cast<qsizetype>(size));
    return packed;
}

} // namespace kinelens
