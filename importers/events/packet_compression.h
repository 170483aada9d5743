#pragma once

#include <QByteArray>

#include <aedat4_generated.h>
#include <lz4frame.h>
#include <zstd.h>

#include <memory>

namespace kinelens {

inline constexpr qint64 largestPacket = 256 << 20;

/// Unpacks one packet of AEDAT 4 after another, into the same memory.
class Decompressor {
public:
    /// The result stays valid until the next call. Throws if the packet is damaged, or too large.
    QByteArrayView apply(aedat4::Compression compression, QByteArrayView packet);

private:
    /// Each moves both views on, and returns false once the packet is whole.
    bool stepLz4(QByteArrayView& packet, qsizetype& written);
    bool stepZstd(QByteArrayView& packet, qsizetype& written);

    std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> lz4_{nullptr, LZ4F_freeDecompressionContext};
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{nullptr, ZSTD_freeDCtx};
    QByteArray plain_;
};

QByteArray compressLz4(QByteArrayView plain);

} // namespace kinelens
