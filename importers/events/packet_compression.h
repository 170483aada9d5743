#pragma once

#include <QByteArray>

#include <aedat4_generated.h>
#include <lz4frame.h>
#include <zstd.h>

#include <memory>

namespace kinelens {

inline constexpr qint64 largestPacket = 256 << 20;

/// Unpacks packets of AEDAT 4 one after another, into memory that it keeps for the next.
class Decompressor {
public:
    void clear() { written_ = 0; }
    /// Returns where the packet starts in plain(). Throws if it is damaged, or if together they are too large.
    qsizetype add(aedat4::Compression compression, QByteArrayView packet);
    QByteArrayView plain() const { return QByteArrayView(plain_).first(written_); }

private:
    /// Each moves the view on, and returns false once the packet is whole.
    bool stepLz4(QByteArrayView& packet);
    bool stepZstd(QByteArrayView& packet);

    std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> lz4_{nullptr, LZ4F_freeDecompressionContext};
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{nullptr, ZSTD_freeDCtx};
    QByteArray plain_;
    qsizetype written_ = 0;
};

QByteArray compressLz4(QByteArrayView plain);

} // namespace kinelens
