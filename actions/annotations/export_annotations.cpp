#include "actions/annotations/export_annotations.h"

#include "actions/annotations/frame_clock.h"
#include "core/files.h"
#include "core/store/clip_store.h"
#include "core/video/video_stream.h"
#include "importers/annotations/formats.h"

namespace kinelens {
namespace {

/// Counts what is lost, by the sentence that says so.
class Losses {
public:
    void count(bool lost, const QString& sentence) {
        if (lost) ++counts_[sentence];
    }

    void countIn(const AnnotatedClip& clip, const FrameClock& clock, Holds holds) {
        count(!holds.clipLabels && !clip.label.isEmpty(), u"The format has no place for a whole clip's label"_s);
        count(!holds.clipRemarks && !(clip.note.isEmpty() && clip.fields.isEmpty()),
              u"The format has no place for a whole clip's note and fields"_s);
        QHash<std::pair<QString, QString>, qint64> busyUntil;
        for (const Interval& interval : clip.intervals) {
            count(!holds.tiers && interval.tier != usualTier, u"The format has no place for an interval's tier"_s);
            count(!holds.persons && !interval.person.isEmpty(), u"The format has no place for an interval's person"_s);
            count(!holds.notes && !interval.note.isEmpty(), u"The format has no place for an interval's note"_s);
            count(!holds.fields && !interval.fields.isEmpty(), u"The format has no place for an interval's fields"_s);
            count(!holds.points && interval.isPoint(),
                  u"A point event became as short an interval as the format has"_s);
            count(!holds.texts && interval.label.isEmpty(), u"An interval without a class will read as having one"_s);
            count(!interval.model.isEmpty(), u"That a model proposed an interval is not written"_s);
            qint64& busy = *busyUntil.tryInsert({interval.tier, interval.person}, interval.beginUs).iterator;
            count(!holds.overlaps && busy > interval.beginUs,
                  u"An interval that overlaps another went on a tier of its own"_s);
            busy = std::max(busy, interval.endUs);
            const auto isRounded = [&](qint64 timeUs) {
                return holds.finestUs > 0 ? timeUs % holds.finestUs != 0
                                          : clock.timeOf(clock.frameNear(timeUs)) != timeUs;
            };
            count(isRounded(interval.beginUs) || isRounded(interval.endUs),
                  holds.finestUs > 0 ? u"An interval was rounded to milliseconds"_s
                                     : u"An interval was rounded to frames"_s);
        }
    }

    QStringList sentences() const {
        QStringList all;
        for (const auto& [sentence, times] : counts_.asKeyValueRange())
            all << u"%1 (%2)."_s.arg(sentence, counted(times, u"time"_s));
        return all;
    }

private:
    QMap<QString, qint64> counts_;
};

AnnotatedClip annotationsOf(const Project& project, const Catalog& catalog, const Clip& clip, const FrameClock& clock,
                            Losses& losses) {
    AnnotatedClip annotated{.name = clip.id,
                            .label = catalog.className(clip.label),
                            .attributes = clip.attributes,
                            .note = clip.note,
                            .fields = clip.fields,
                            .framesPerSecond = clock.framesPerSecond(),
                            .durationUs = clock.timeOf(clock.frames()),
                            .frames = clock.frames()};
    if (const StreamInfo* stream = clock.stream())
        annotated.media = project.storedStream(*stream).details.value(fileKey).toString(stream->source.path);
    if (const StreamInfo* video = clip.stream(videoKindName))
        annotated.size = {video->details[u"width"].toInt(), video->details[u"height"].toInt()};
    losses.count(!clip.model.isEmpty(), u"That a model proposed a label is not written"_s);
    for (Interval interval : clip.intervals) {
        losses.count(interval.isProposal, u"A proposal that nobody has accepted was left out"_s);
        if (interval.isProposal) continue;
        interval.label = catalog.className(interval.label);
        if (!interval.awaitedFrames || interval.awaitedFrames->numbersPerSecond > 0)
            interval.awaitedFrames = {clock.frameNear(interval.beginUs), clock.frameNear(interval.endUs)};
        if (clock.stream() == nullptr) annotated.durationUs = std::max(annotated.durationUs, interval.endUs);
        annotated.intervals << interval;
    }
    return annotated;
}

QString columnOf(const Interval& interval) {
    return interval.person.isEmpty() ? interval.tier : interval.tier + u'@' + interval.person;
}

/// A column for each tier and person. A point is on the frame nearest to it.
void writeFrameRows(QIODevice& file, const AnnotatedClip& clip, const FrameClock& clock, const QStringList& columns) {
    std::multimap<qint64, const Interval*> byEnd; // those under way
    auto next = clip.intervals.begin();
    for (qint64 frame = 0; frame < (clock.frames() > 0 ? clock.frames() : clock.frameNear(clip.durationUs)); ++frame) {
        for (; next != clip.intervals.end() && clock.frameNear(next->beginUs) <= frame; ++next)
            byEnd.emplace(std::max(frame + 1, clock.frameNear(next->endUs)), &*next);
        byEnd.erase(byEnd.begin(), byEnd.upper_bound(frame));
        QStringList cells(columns.size());
        for (const auto& [end, interval] : byEnd) {
            QString& cell = cells[columns.indexOf(columnOf(*interval))];
            cell += (cell.isEmpty() ? QString() : u" | "_s) + wordingOf(*interval);
        }
        file.write(
            csvLine(QStringList{clip.name, QString::number(frame), secondsText(clock.timeOf(frame)), clip.label} +
                    cells)
                .toUtf8());
    }
}

} // namespace

QStringList exportAnnotations(const Project& project, const Catalog& catalog, const QString& format,
                              const QString& path, JobContext& job) {
    const AnnotationWriter* writer = annotationWriters().find(format);
    const Holds holds = writer != nullptr
                            ? writer->holds
                            : Holds{.clipLabels = true, .tiers = true, .persons = true, .texts = true, .finestUs = 0};
    const QList<Split> splits = loadSplits(project);
    Losses losses;
    QList<AnnotatedClip> all;
    QStringList columns;
    const QList<Clip>& clips = catalog.clips();
    for (const Clip& clip : clips) {
        job.stopIfCancelled();
        job.report({.stage = u"Exporting"_s, .done = all.size(), .total = clips.size()});
        const FrameClock clock(project, clip);
        AnnotatedClip& annotated = all.emplaceBack(annotationsOf(project, catalog, clip, clock, losses));
        if (!splits.isEmpty() && splits.first().parts.contains(clip.id)) annotated.part = splits.first().parts[clip.id];
        losses.countIn(annotated, clock, holds);
        losses.count(holds.finestUs == 0 && clock.stream() == nullptr,
                     u"A clip has no recording, so it was taken to have 30 frames a second"_s);
        for (const Interval& interval : std::as_const(annotated.intervals))
            if (!columns.contains(columnOf(interval))) columns << columnOf(interval);
    }
    if (writer == nullptr) {
        writeFile(path, [&](QIODevice& file) {
            file.write(csvLine(QStringList{u"clip"_s, u"frame"_s, u"time"_s, u"clip_label"_s} + columns).toUtf8());
            for (qsizetype index = 0; index < all.size(); ++index) {
                job.stopIfCancelled();
                writeFrameRows(file, all[index], FrameClock(project, clips[index]), columns);
            }
        });
    } else if (writer->fileForEachClip) {
        makeFolder(path);
        FileNames names;
        for (const AnnotatedClip& clip : std::as_const(all))
            writer->write(std::span(&clip, 1), QDir(path).filePath(names.take(clip.name) + u'.' + writer->suffix));
    } else {
        writer->write(all, path);
    }
    return losses.sentences();
}

} // namespace kinelens
