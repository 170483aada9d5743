#pragma once

#include "core/streams/stream.h"

namespace kinelens {

/// What an importer judges a file by.
struct FileProbe {
    QString suffix; ///< In lower case.
    QString head;   ///< The first few kilobytes, as text.
};

/// How sure an importer is. The name alone is enough to claim a file, so that a damaged one gets its own format's
/// error.
enum class Match : quint8 { None, Name, Content, NameAndContent };

inline Match matchBy(bool name, bool content) {
    if (content) return name ? Match::NameAndContent : Match::Content;
    return name ? Match::Name : Match::None;
}

struct Importer {
    QString name;
    QString title;
    QString kind; ///< Of the streams that it makes.
    std::function<Match(const FileProbe&)> score;
    /// Its errors give the cause. The caller names the file.
    std::function<Recording(const QString& path)> read;
};

Registry<Importer>& importers();

/// The importer with the best score, or null.
const Importer* recognise(const QString& path);

/// Why a file that no importer claims cannot be read.
QString whyUnrecognised(const QString& path);

QString readableFormats();

} // namespace kinelens
