#include "importers/annotations/annotations.h"

#include "core/result.h"
#include "core/text.h"

namespace kinelens {

AnnotatedClip& Annotations::clip(const QString& name) {
    if (name.isEmpty()) fail(u"An annotation in it names no recording."_s);
    if (indexOf_.tryInsert(name, clips.size()).inserted) clips << AnnotatedClip{.name = name};
    return clips[indexOf_.value(name)];
}

QStringList Annotations::names() const {
    QStringList all;
    for (const AnnotatedClip& annotated : clips)
        all << annotated.name;
    return all;
}

qsizetype Annotations::intervalCount() const {
    qsizetype count = 0;
    for (const AnnotatedClip& annotated : clips)
        count += annotated.intervals.size();
    return count;
}

void Annotations::noteCount(qsizetype count, const QString& what) {
    if (count > 0) notes << u"%1 %2."_s.arg(counted(count, u"interval"_s), what);
}

void Annotations::mendReversed() {
    qsizetype reversed = 0;
    for (AnnotatedClip& annotated : clips)
        for (Interval& interval : annotated.intervals) {
            FrameSpan frames = interval.awaitedFrames.value_or(FrameSpan());
            reversed += interval.endUs < interval.beginUs || frames.end < frames.begin ? 1 : 0;
            interval.endUs = std::max(interval.beginUs, interval.endUs);
            frames.end = std::max(frames.begin, frames.end);
            if (interval.awaitedFrames) interval.awaitedFrames = frames;
        }
    noteCount(reversed, u"ended before the start, and became a point there"_s);
}

QStringList wordingsOf(std::span<const AnnotatedClip> clips, QString Interval::* member) {
    QStringList values;
    for (const AnnotatedClip& clip : clips)
        for (const Interval& interval : clip.intervals)
            values << interval.*member;
    values.removeDuplicates();
    values.removeAll(QString());
    return values;
}

qint64 microsecondsOf(double seconds) {
    if (!(std::abs(seconds) < 1e9)) fail(u"A time in it is missing, or is no number."_s);
    return qRound64(1e6 * seconds);
}

QString secondsText(qint64 timeUs) {
    return QString::number(static_cast<double>(timeUs) / 1e6, 'f', timeUs % 1000 == 0 ? 3 : 6);
}

bool isFooter(const QString& name) {
    static const QRegularExpression footer(uR"((?i)\A((grand )?totals?|sum|average|mean|```):?\z)"_s);
    return name.contains(footer);
}

std::optional<double> secondsIn(const QString& text) {
    static const QRegularExpression time(
        uR"(\A(-?)(?:(?:(\d+):)?(\d+):(?=[0-5]?\d(?:\D|\z)))?(\d+(?:[.,]\d*)?(?:[eE][-+]?\d\d?)?|[.,]\d+) ?(?:s|sec)?\z)"_s);
    const QRegularExpressionMatch parts = time.match(text);
    if (!parts.hasMatch()) return {};
    return (parts.captured(1).isEmpty() ? 1 : -1) *
           (3600 * parts.captured(2).toDouble() + 60 * parts.captured(3).toDouble() +
            parts.captured(4).replace(u',', u'.').toDouble());
}

} // namespace kinelens
