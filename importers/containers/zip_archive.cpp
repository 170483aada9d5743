#include "importers/containers/zip_archive.h"

#include "core/files.h"
#include "core/result.h"
#include "core/text.h"

#include <QFile>

#include <zip.h>

#include <memory>

namespace kinelens {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive openZip(const QString& path) {
    Archive archive(zip_open(QFile::encodeName(path).constData(), ZIP_RDONLY, nullptr), zip_discard);
    if (!archive) fail(u"It is cut off, or is not a zip archive."_s);
    return archive;
}

QList<zip_stat_t> entriesOf(const Archive& archive, const QString& suffix) {
    QList<zip_stat_t> entries;
    zip_uint64_t room = largestBinaryFile;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
        zip_stat_t entry;
        if (zip_stat_index(archive.get(), index, 0, &entry) != 0 || !QString(entry.name).endsWith(suffix)) continue;
        if (entry.size > room) fail(u"It unpacks to more than 8 GB, the limit."_s);
        room -= entry.size;
        entries << entry;
    }
    return entries;
}

} // namespace

QStringList listZip(const QString& path, const QString& suffix) {
    const Archive archive = openZip(path);
    QStringList names;
    for (const zip_stat_t& entry : entriesOf(archive, suffix))
        names << QString(entry.name).chopped(suffix.size());
    return names;
}

void writeZip(const QString& path, const QMap<QString, QByteArray>& files) {
    // libzip writes under a temporary name, and then renames.
    Archive archive(zip_open(QFile::encodeName(path).constData(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard);
    if (!archive) fail(u"Cannot write %1."_s.arg(path));
    bool added = true;
    for (const auto& [name, contents] : files.asKeyValueRange())
        added =
            added && zip_file_add(archive.get(), qUtf8Printable(name),
                                  zip_source_buffer(archive.get(), contents.constData(), contents.size(), 0), 0) >= 0;
    if (!added || zip_close(archive.get()) != 0) fail(u"Cannot write %1: %2."_s.arg(path, zip_strerror(archive.get())));
    std::ignore = archive.release();
}

QMap<QString, QByteArray> readZip(const QString& path, const QString& suffix) {
    const Archive archive = openZip(path);
    QMap<QString, QByteArray> files;
    for (const zip_stat_t& entry : entriesOf(archive, suffix)) {
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive.get(), entry.index, 0),
                                                                      zip_fclose);
        QByteArray contents(static_cast<qsizetype>(entry.size), Qt::Uninitialized);
        // The read past the end is what checks the checksum.
        char extra = 0;
        if (!file || zip_fread(file.get(), contents.data(), entry.size) != contents.size() ||
            zip_fread(file.get(), &extra, 1) != 0)
            fail(u"Its entry %1 is damaged."_s.arg(inQuotes(entry.name)));
        files.insert(QString(entry.name).chopped(suffix.size()), contents);
    }
    return files;
}

} // namespace kinelens
