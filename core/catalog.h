#pragma once

#include "core/interval.h"
#include "core/streams/cut.h"

#include <QHash>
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
    QJsonObject details;     ///< What the stream's kind needs to open it.
    std::optional<Cut> cut;  ///< The part of it that opens, for a piece of a clip.
    QJsonObject corrections; ///< By their ids.

    /// The role of the video that it was worked out from, whose clock it shares. Empty for a recording.
    QString madeFrom() const { return details[u"made_from"].toString(); }
    bool isSimulated() const { return details[u"simulated"].toBool(); }

    qint64 toClipTime(qint64 streamUs) const { return offsetUs + qRound64(static_cast<double>(streamUs) / rate); }
    qint64 toStreamTime(qint64 clipUs) const { return qRound64(static_cast<double>(clipUs - offsetUs) * rate); }
};

/// A span of a clip that stands as a clip itself, to be trained on or exported. It is not stored among the clips.
struct Piece {
    QString clip;
    QString interval; ///< Empty for a span that nobody marked.
    qint64 beginUs = 0;
    qint64 endUs = 0;
    QString person;
};

/// A model's label for a whole clip, which is nobody's until a person accepts it.
struct Proposal {
    QString label;
    QString model;
    double score = 0;
};

struct Clip {
    QString id;
    QString label; ///< A class's id, or empty.
    QString importedLabel;
    QVariantMap attributes;
    QList<StreamInfo> streams;
    QList<Interval> intervals; ///< In the order of their starts.
    QString model;             ///< What proposed its label.
    Proposal proposal;
    QString note;
    QJsonObject fields;
    std::optional<Piece> piece;

    /// The first of that kind, or null.
    const StreamInfo* stream(const QString& kind) const;
    const StreamInfo* streamIn(const QString& role) const;
    const Interval* interval(const QString& intervalId) const;
    /// Its own, or that of the clip that it is a piece of.
    const QString& wholeId() const { return piece ? piece->clip : id; }
    /// The end of its last stream or interval.
    qint64 endUs() const;
};

struct ActionClass {
    QString id;
    QString name;
    QString dataset; ///< The data set that brought it, if one did.
    QString colour;  ///< "#rrggbb", if one was chosen.
    QString key;
    QString mergedInto; ///< Labels keep the id of a class that was merged, and read as the other.

    bool operator==(const ActionClass&) const = default;
};

/// Something that clips and intervals can be given, such as which hand.
struct Field {
    QString name;
    QString type; ///< One of fieldTypes.
    QStringList choices;

    bool operator==(const Field&) const = default;
};

inline const QStringList fieldTypes{u"choice"_s, u"number"_s, u"text"_s};
/// The field that every project has. It is "yes", or absent.
inline constexpr auto flagField = "flagged"_L1;

struct Change;

/// A project's classes and clips at one moment. Copies are cheap, and safe to hand to another thread.
class Catalog {
public:
    Catalog() = default;
    /// Labels of classes that were merged become those of the others.
    Catalog(const QList<ActionClass>& classes, QList<Clip> clips, QList<Field> fields = {});

    /// Without those that were merged into others.
    const QList<ActionClass>& classes() const { return classes_; }
    const QList<ActionClass>& everyClass() const { return everyClass_; }
    const QList<Clip>& clips() const { return clips_; }
    const QList<Field>& fields() const { return fields_; }

    /// -1 if there is none.
    qsizetype indexOf(const QString& clipId) const { return clipIndex_.value(clipId, -1); }
    const Clip& clip(const QString& id) const;
    /// The class that an id stands for now. An empty one if there is none.
    const ActionClass& classOf(const QString& classId) const;
    QString className(const QString& classId) const { return classOf(classId).name; }
    QStringList classNames() const;
    const QStringList& attributeNames() const { return attributeNames_; }
    qsizetype streamCount() const { return streamCount_; }

    /// The same classes and fields.
    Catalog with(QList<Clip> clips) const { return {everyClass_, std::move(clips), fields_}; }
    /// Follows an edit, unless that merges classes or parts them again.
    void apply(const Change& change);

private:
    void indexClasses();
    void applyTo(Clip& clip, const Change& change) const;

    QList<ActionClass> everyClass_;
    QList<ActionClass> classes_;
    QList<Clip> clips_;
    QList<Field> fields_;
    QStringList attributeNames_;
    qsizetype streamCount_ = 0;
    QHash<QString, qsizetype> clipIndex_;
    QHash<QString, qsizetype> classIndex_;
};

/// Digits become a number, so that "004" and "4" are one subject. Anything else stays text.
QVariant attributeValue(const QString& text);

} // namespace kinelens
