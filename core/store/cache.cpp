#include "core/store/cache.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"

#include <QCryptographicHash>

#include <zstd.h>

namespace kinelens {
namespace {

QString fileNameFor(const QString& text) {
    return QString::fromLatin1(QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).first(16).toHex());
}

} // namespace

Cache::Cache(const QString& folder, const QString& source) : folder_(folder + u'/' + fileNameFor(source)) {}

QString Cache::pathOf(const QString& key) const {
    return u"%1/%2-%3.zst"_s.arg(folder_, key.section(u' ', 0, 0), fileNameFor(key));
}

bool Cache::has(const QString& key) const {
    return !folder_.isEmpty() && QFileInfo::exists(pathOf(key));
}

std::optional<QByteArray> Cache::find(const QString& key) const {
    if (!has(key)) return {};
    const QByteArray packed = attempt([&] { return readWhole(pathOf(key)); }).value_or(QByteArray());
    if (const auto size = ZSTD_getFrameContentSize(packed.data(), packed.size()); size <= largestBinaryFile / 4) {
        QByteArray contents(static_cast<qsizetype>(size), Qt::Uninitialized);
        if (ZSTD_decompress(contents.data(), size, packed.data(), packed.size()) == size) return contents;
    }
    QFile::remove(pathOf(key));
    return {};
}

void Cache::keep(const QString& key, QByteArrayView contents) const {
    if (folder_.isEmpty()) return;
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_checksumFlag, 1);
    QByteArray packed(static_cast<qsizetype>(ZSTD_compressBound(contents.size())), Qt::Uninitialized);
    const std::size_t size =
        ZSTD_compress2(packer.get(), packed.data(), packed.size(), contents.data(), contents.size());
    if (ZSTD_isError(size) != 0) return;
    std::ignore = attempt([&] {
        makeFolder(folder_);
        writeFile(pathOf(key), packed.first(static_cast<qsizetype>(size)));
    });
}

QByteArray Cache::findOrMake(const QString& key, const std::function<QByteArray()>& make) const {
    if (auto found = find(key)) return std::move(*found);
    QByteArray made = make();
    keep(key, made);
    return made;
}

} // namespace kinelens
