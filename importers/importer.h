#pragma once

#include "core/split.h"
#include "core/streams/read_context.h"
#include "importers/annotations/annotations.h"

namespace kinelens {

/// What an importer judges a file by.
struct FileProbe {
    static constexpr qint64 mostBytes = 4096;

    QString path;
    QString name;
    QString suffix;             ///< In lower case.
    QString head;               ///< The first few kilobytes, as text.
    QByteArray bytes;           ///< The same, as they are.
    bool asksForEvents = false; ///< The user has named columns of events.
};

/// How sure an importer is. The name alone is enough to claim a file, so that a damaged one gets its own format's
/// error.
enum class Match : quint8 { None, Name, Content, NameAndContent };

inline Match matchBy(bool name, bool content) {
    if (content) return name ? Match::NameAndContent : Match::Content;
    return name ? Match::Name : Match::None;
}

/// For a suffix that any program's files have, such as .json, and that says nothing alone.
inline Match matchByContent(bool name, bool content) {
    return matchBy(name && content, content);
}

/// What the user knows and a file may not say. Each is judged from the file where it is empty.
struct ReadOptions {
    QString layout; ///< A name, or the path of a layout's file.
    QString up;
    QString axes; ///< The order of an array's, such as "NCTVM".
    double framesPerSecond = 0;
    double flowBound = 0; ///< The pixels that the ends of denseflow's images stand for.
    QString columns;      ///< Of a table of events, such as "t,x,y,p".
    QString timeUnit;
    QString sensor;      ///< Such as "346x260".
    int turnDegrees = 0; ///< Clockwise, to bring a sensor upright.

    /// Throws UsageError if one cannot be used on any file.
    void check() const;
    bool operator==(const ReadOptions&) const = default;
};

/// One recording within a file.
struct Member {
    QString name; ///< Empty if it is the whole file.
    std::function<Recording(const ReadOptions&, const ReadContext&)> read;
    QString className;
    std::optional<qint64> classNumber; ///< For where nothing gives the class a name.
    QMap<QString, Part> splits;
};

/// Its errors give the cause. The caller names the file.
struct Importer {
    QString name;
    QString title;
    QString kind; ///< Of the streams that it makes.
    std::function<Match(const FileProbe&)> score;
    std::function<QList<Member>(const QString& path, const ReadOptions&)> list;
    bool judges = false;           ///< Its files may leave options to be judged.
    bool fileForEachFrame = false; ///< It lists a folder of such files, as well as one.
    /// For a format that says something of other files' recordings. What it lists only describes the file.
    std::function<Annotations(const QString& path)> annotate;
};

Registry<Importer>& importers();

/// The importer with the best score, or null.
const Importer* recognise(const QString& path, const ReadOptions& options = {});

/// Why a file that no importer claims cannot be read.
QString whyUnrecognised(const QString& path);

QString readableFormats();

} // namespace kinelens
