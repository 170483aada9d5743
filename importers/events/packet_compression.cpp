#include "importers/events/packet_compression.h"

#include "core/result.h"
#include "core/text.h"

namespace kinelens {

qsizetype Decompressor::add(aedat4::Compression compression, QByteArrayView packet) {
    const qsizetype start = written_ = (written_ + 7) / 8 * 8;
    const auto makeRoom = [&](qsizetype more) {
        if (written_ > largestPacket) fail(u"The packet is too large."_s);
        if (written_ + more > plain_.size()) plain_.resize(written_ + written_ / 2 + more);
    };
    // LZ4 writes straight into the target only where a whole block of 64 KB would fit.
    constexpr qsizetype block = 1 << 16;
    makeRoom(packet.size() + block);
    if (compression == aedat4::Compression_None) {
        std::ranges::copy(packet, plain_.begin() + written_);
        written_ += packet.size();
        return start;
    }
    while (compression <= aedat4::Compression_Lz4High ? stepLz4(packet) : stepZstd(packet)) {
        if (written_ < plain_.size() && packet.isEmpty()) fail(u"The packet is cut off."_s);
        makeRoom(block);
    }
    return start;
}

bool Decompressor::stepLz4(QByteArrayView& packet) {
    if (!lz4_) LZ4F_createDecompressionContext(std::out_ptr(lz4_), LZ4F_VERSION);
    std::size_t made = plain_.size() - written_, used = packet.size();
    const std::size_t more =
        LZ4F_decompress(lz4_.get(), plain_.data() + written_, &made, packet.data(), &used, nullptr);
    if (LZ4F_isError(more) != 0) fail(QString::fromUtf8(LZ4F_getErrorName(more)));
    packet.slice(static_cast<qsizetype>(used));
    written_ += static_cast<qsizetype>(made);
    return more != 0;
}

bool Decompressor::stepZstd(QByteArrayView& packet) {
    if (!zstd_) zstd_.reset(ZSTD_createDCtx());
    ZSTD_inBuffer input{packet.data(), static_cast<std::size_t>(packet.size()), 0};
    ZSTD_outBuffer output{plain_.data(), static_cast<std::size_t>(plain_.size()), static_cast<std::size_t>(written_)};
    const std::size_t more = ZSTD_decompressStream(zstd_.get(), &output, &input);
    if (ZSTD_isError(more) != 0) fail(QString::fromUtf8(ZSTD_getErrorName(more)));
    packet.slice(static_cast<qsizetype>(input.pos));
    written_ = static_cast<qsizetype>(output.pos);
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
