#include "core/files.h"

#include "core/result.h"
#include "core/text.h"

#include <QDir>
#include <QJsonDocument>
#include <QSaveFile>
#include <QStandardPaths>
#include <QTextStream>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <unistd.h>
#endif

namespace kinelens {

QByteArray readBytes(const QString& path, qint64 most) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) fail(u"Cannot read %1: %2."_s.arg(path, file.errorString()));
    return most < 0 ? file.readAll() : file.read(most);
}

QByteArray readWhole(const QString& path) {
    if (QFileInfo(path).size() > largestBinaryFile) fail(u"The file is larger than 8 GB, the limit."_s);
    return readBytes(path);
}

QByteArray toUtf8(const QByteArray& bytes) {
    return QStringConverter::encodingForData(bytes) ? QTextStream(bytes).readAll().toUtf8() : bytes;
}

QByteArray readText(const QString& path) {
    constexpr qint64 largestText = qint64{1} << 30;
    if (QFileInfo(path).size() > largestText) fail(u"The file is larger than 1 GB, the limit for text files."_s);
    return toUtf8(readBytes(path));
}

QJsonValue readJson(const QString& path) {
    const QByteArray text = readText(path);
    QJsonParseError error;
    QJsonValue document = QJsonValue::fromJson(text, &error);
    if (error.error != QJsonParseError::NoError)
        fail(u"%1 is not valid JSON: %2 on line %3."_s.arg(path, error.errorString(),
                                                           QString::number(text.left(error.offset).count('\n') + 1)));
    return document;
}

QJsonObject readJsonObject(const QString& path) {
    const QJsonValue document = readJson(path);
    if (!document.isObject()) fail(u"%1 should hold a JSON object."_s.arg(path));
    return document.toObject();
}

void writeFile(const QString& path, const std::function<void(QIODevice&)>& write) {
    QSaveFile file(path);
    if (file.open(QIODevice::WriteOnly)) {
        write(file);
        if (file.commit()) return;
    }
    fail(u"Cannot write %1: %2."_s.arg(path, file.errorString()));
}

void writeFile(const QString& path, const QByteArray& bytes) {
    writeFile(path, [&](QIODevice& file) { file.write(bytes); });
}

void writeJson(const QString& path, const QJsonObject& object) {
    writeFile(path, QJsonDocument(object).toJson());
}

void copyFile(const QString& source, const QString& path) {
    QFile original(source);
    if (!QFileInfo(source).isFile() || !original.open(QIODevice::ReadOnly)) fail(u"Cannot read %1."_s.arg(source));
    makeFolder(QFileInfo(path).path());
    writeFile(path, [&](QIODevice& file) {
        while (!original.atEnd()) {
            const QByteArray block = original.read(qint64{4} << 20);
            if (block.isEmpty()) fail(u"Cannot read %1: %2."_s.arg(source, original.errorString()));
            file.write(block);
        }
    });
}

void flushToDisk(const QString& path) {
    QFile file(path);
#ifdef Q_OS_WIN
    const bool flushed = file.open(QIODevice::ReadWrite) && _commit(file.handle()) == 0;
#else
    const bool flushed = file.open(QIODevice::ReadWrite) && fsync(file.handle()) == 0;
#endif
    if (!flushed) fail(u"Cannot write %1: %2."_s.arg(path, qt_error_string()));
}

void makeFolder(const QString& path) {
    if (!QDir().mkpath(path)) fail(u"Cannot create the folder %1."_s.arg(path));
}

QString FileNames::take(const QString& wanted) {
    static const QRegularExpression unsafe(uR"([^\w. ~-]|\A[-. ])"_s, QRegularExpression::UseUnicodePropertiesOption);
    const QString plain = wanted.left(60).replace(unsafe, u"_"_s);
    QString name = plain;
    for (int number = 2; taken_.contains(name.toCaseFolded()); ++number)
        name = plain + u'~' + QString::number(number);
    taken_ << name.toCaseFolded();
    return name;
}

QString ownResources() {
    const QString usual = QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + u"/kinelens"_s;
    return qEnvironmentVariable("KINELENS_RESOURCES", usual) + u'/';
}

QStringList resourceFiles(const QString& folder) {
    QMap<QString, QString> paths;
    for (const QString& root : {u":/kinelens/"_s, ownResources()})
        for (const QFileInfo& file : QDir(root + folder).entryInfoList({u"*.json"_s}, QDir::Files, QDir::Name))
            paths[file.fileName()] = file.filePath();
    return paths.values();
}

} // namespace kinelens
