#pragma once

#include <QHash>
#include <QJsonObject>
#include <QList>
#include <QVariantMap>

namespace kinelens {

/// The file that a stream came from, as it was then.
struct Source {
    QString path;
    QString format;
    qint64 size = 0;
    qint64 modifiedMs = 0;
    QString fingerprint; ///< Of the values, so that two copies of a recording agree whatever their line ends.
};

struct StreamInfo {
    QString role; ///< Unique within the clip.
    QString kind;
    Source source;
    qint64 offsetUs = 0; ///< clip time = offset + stream time / rate
    double rate = 1;
    qint64 durationUs = 0;
    QString arraysFile; ///< In the project's arrays/.
    QString arraysGroup;
    QJsonObject details; ///< What the stream's kind needs to open it.

    qint64 toClipTime(qint64 streamUs) const { return offsetUs + qRound64(static_cast<double>(streamUs) / rate); }
    qint64 toStreamTime(qint64 clipUs) const { return qRound64(static_cast<double>(clipUs - offsetUs) * rate); }
};

/// A labelled span of a clip, on its clock.
struct Interval {
    QString tier;
    QString label; ///< A class's id.
    qint64 beginUs = 0;
    qint64 endUs = 0;

    bool operator==(const Interval&) const = default;
};

struct Clip {
    QString id;
    QString label; ///< A class's id, or empty.
    QString importedLabel;
    QVariantMap attributes;
    QList<StreamInfo> streams;
    QList<Interval> intervals;

    const StreamInfo* stream(const QString& kind) const;
};

struct ActionClass {
    QString id;
    QString name;
    QString dataset; ///< The data set that brought it, if one did.
};

/// A project's classes and clips at one moment. Copies are cheap, and safe to hand to another thread.
class Catalog {
public:
    Catalog() = default;
    Catalog(const QList<ActionClass>& classes, QList<Clip> clips);

    const QList<ActionClass>& classes() const { return classes_; }
    const QList<Clip>& clips() const { return clips_; }

    /// -1 if there is none.
    qsizetype indexOf(const QString& clipId) const { return clipIndex_.value(clipId, -1); }
    const Clip& clip(const QString& id) const;
    QString className(const QString& classId) const { return classNames_.value(classId); }
    QStringList classNames() const;
    QStringList attributeNames() const;

    void addClass(const ActionClass& added);
    void setLabel(const QString& clipId, const QString& classId);

private:
    QList<ActionClass> classes_;
    QList<Clip> clips_;
    QHash<QString, qsizetype> clipIndex_;
    QHash<QString, QString> classNames_;
};

/// Digits become a number, so that "004" and "4" are one subject. Anything else stays text.
QVariant attributeValue(const QString& text);

} // namespace kinelens
