#pragma once

#include "core/interval.h"
#include "core/split.h"

#include <QSize>

namespace kinelens {

inline constexpr auto annotationsKindName = "annotations"_L1;

/// What a file says of one clip. The labels of its intervals are classes' names. When it is read, an interval that the
/// file gives in frames has only those; when it is written, each has its frames beside its times.
struct AnnotatedClip {
    QString name; ///< An id, or a recording's name or path.
    QString label;
    QVariantMap attributes;
    QList<Interval> intervals;

    // Only for writing. A reader gives a clip's note and fields as attributes.
    QString note;
    QJsonObject fields;
    double framesPerSecond = 0;
    std::optional<Part> part;
    QString media; ///< The path of its recording, if it has one.
    qint64 durationUs = 0;
    qint64 frames = 0;
    QSize size;
};

struct Annotations {
    QList<AnnotatedClip> clips;
    QStringList notes;
    bool namesTiers = true; ///< Otherwise its tiers say nothing of which intervals a project already has.

    /// The one of that name, which is added if there is none.
    AnnotatedClip& clip(const QString& name);
    QStringList names() const;
    qsizetype intervalCount() const;
    /// Adds a note such as "3 intervals WHAT.", unless there are none.
    void noteCount(qsizetype count, const QString& what);
    /// Makes a point of each interval that ends before it begins, and notes those.
    void mendReversed();

private:
    QHash<QString, qsizetype> indexOf_;
};

/// Throws unless it is a time that a recording could have.
qint64 microsecondsOf(double seconds);
/// With as many decimals as it needs.
QString secondsText(qint64 timeUs);

/// "Seconds", "M:SS.s" or "H:MM:SS.s", with either decimal sign. None for other text.
std::optional<double> secondsIn(const QString& text);

/// Whether a row without a class, which names this in place of a recording, is a sum or a code fence under the table.
bool isFooter(const QString& name);

/// An interval's class, or else its text.
inline const QString& wordingOf(const Interval& interval) {
    return interval.label.isEmpty() ? interval.text : interval.label;
}

/// Each value that the intervals have of a member, once, but for the empty one.
QStringList wordingsOf(std::span<const AnnotatedClip> clips, QString Interval::* member);

} // namespace kinelens
