#pragma once

#include <QByteArray>
#include <QJsonObject>
#include <QSet>
#include <QStringList>

#include <functional>

class QIODevice;

namespace kinelens {

/// The start of a file, or all of it.
QByteArray readBytes(const QString& path, qint64 most = -1);

/// A whole binary file. One over 8 GB is refused.
QByteArray readWhole(const QString& path);
inline constexpr qint64 largestBinaryFile = qint64{8} << 30;

/// Text as UTF-8, whichever Unicode form its byte-order mark names.
QByteArray toUtf8(const QByteArray& bytes);

/// A whole text file as UTF-8. One over 1 GB is refused.
QByteArray readText(const QString& path);

QJsonValue readJson(const QString& path);
QJsonObject readJsonObject(const QString& path);

/// Writes under a temporary name and then renames, so the file is either as it was or whole.
void writeFile(const QString& path, const std::function<void(QIODevice&)>& write);
void writeFile(const QString& path, const QByteArray& bytes);
void writeJson(const QString& path, const QJsonObject& object);

/// Likewise whole or not at all. It makes the folder.
void copyFile(const QString& source, const QString& path);

/// For a file that a library wrote.
void flushToDisk(const QString& path);

void makeFolder(const QString& path);

/// Gives out names for files in one folder, which are safe on every system and differ whatever their capitals.
class FileNames {
public:
    QString take(const QString& wanted);

private:
    QSet<QString> taken_;
};

/// Where the user keeps their own files like those of resources/.
QString ownResources();

/// The JSON files of one folder of resources/, and of the user's own folder of that name, whose files win.
QStringList resourceFiles(const QString& folder);

} // namespace kinelens
