#include "actions/annotations/import_annotations.h"

#include "actions/annotations/clip_names.h"
#include "actions/annotations/frame_clock.h"
#include "actions/label.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"
#include "core/store/label_store.h"
#include "importers/annotations/annotations.h"

#include <QUuid>

#include <set>

namespace kinelens {
namespace {

/// The same in every project and at every import, so that one which was moved or removed does not come back.
QString idOf(const QString& clipId, const Interval& interval, QHash<QString, int>& seen) {
    const FrameSpan span = interval.awaitedFrames.value_or(FrameSpan{interval.beginUs, interval.endUs, -1});
    const QString key = QStringList{clipId,
                                    interval.tier,
                                    interval.person,
                                    interval.model,
                                    wordingOf(interval).toCaseFolded(),
                                    u"%1 %2 %3"_s.arg(span.begin).arg(span.end).arg(span.numbersPerSecond)}
                            .join(u'\n');
    return QUuid::createUuidV5(QUuid(), key + u'\n' + QString::number(++seen[key])).toString(QUuid::WithoutBraces);
}

/// A clip's intervals, as they are and as they were before people changed them. Each can stand for one in a file. A
/// file that was exported from them has rounded their times, and may have lost their tiers and persons.
class Existing {
public:
    explicit Existing(const Project& project, const Clip& clip) : all_(clip.intervals) {
        for (const Edit& edit : loadHistory(project, clip.id))
            if (edit.change.topic == Topic::Interval && edit.origin == Origin::Person && !edit.before.isEmpty())
                all_ << edit.change.to(edit.before).interval();
        if (all_.isEmpty()) return;
        const Catalog classes(loadClasses(project), {});
        for (const Interval& interval : std::as_const(all_))
            byWording_[keyOf(interval.label.isEmpty() ? interval.text : classes.className(interval.label))].emplace(
                interval.beginUs, &interval);
    }

    /// `wording` is its class's name or its text.
    bool take(const QString& wording, const Interval& wanted, bool namesTiers, qint64 slackUs) {
        auto& alike = byWording_[keyOf(wording)];
        auto best = alike.end();
        qint64 leastGap = std::numeric_limits<qint64>::max();
        for (auto entry = alike.lower_bound(wanted.beginUs - slackUs);
             entry != alike.upper_bound(wanted.beginUs + slackUs); ++entry) {
            const Interval& own = *entry->second;
            // A point became as short an interval as the format has.
            const qint64 endGap = std::abs(own.endUs - wanted.endUs),
                         gap = endGap + std::abs(own.beginUs - wanted.beginUs);
            const bool fits = endGap <= 3 * slackUs && (!namesTiers || own.tier == wanted.tier) &&
                              (wanted.person.isEmpty() || own.person == wanted.person) &&
                              (wanted.isProposal ? own.model == wanted.model : !own.isProposal);
            if (!fits || gap >= leastGap) continue;
            best = entry;
            leastGap = gap;
        }
        if (best == alike.end()) return false;
        alike.erase(best);
        return true;
    }

private:
    static QString keyOf(const QString& wording) {
        return wording.isEmpty() ? u"unlabelled"_s : wording.simplified().toCaseFolded();
    }

    QList<Interval> all_;
    QHash<QString, std::multimap<qint64, const Interval*>> byWording_;
};

void setTimes(Interval& interval, const FrameClock& clock) {
    if (!interval.awaitedFrames) return;
    const TimeRange times = clock.timesOf(*interval.awaitedFrames);
    interval.beginUs = times.begin;
    interval.endUs = times.end;
    if (clock.stream() != nullptr) interval.awaitedFrames.reset();
}

/// Intervals that came in frames get their true times once their recording is there.
void timeAwaitedFrames(const Project& project, const Catalog& catalog) {
    for (const Clip& clip : catalog.clips()) {
        std::optional<FrameClock> clock;
        Changes changes;
        for (Interval interval : clip.streams.isEmpty() ? QList<Interval>() : clip.intervals) {
            if (!interval.awaitedFrames) continue;
            if (!clock) clock.emplace(project, clip);
            setTimes(interval, *clock);
            changes << changeTo(clip.id, interval);
        }
        if (!changes.isEmpty()) applyChanges(project, changes, Origin::File);
    }
}

class FileImport {
public:
    FileImport(const Project& project, const AnnotationFile& file, ImportResult& result)
        : project_(project), file_(file), result_(result) {}

    /// `clips` and `names` follow what it adds.
    void run(QHash<QString, Clip>& clips, ClipNames& names) {
        const QList<QStringList> matches = names.findAll(file_.contents.names());
        const bool knowsRecordings =
            file_.onlyForKnownClips || std::ranges::any_of(matches, [&](const QStringList& ids) {
                return !ids.isEmpty() && !clips.value(ids.first()).streams.isEmpty();
            });
        for (qsizetype index = 0; index < matches.size(); ++index) {
            const AnnotatedClip& annotated = file_.contents.clips[index];
            QStringList ids = matches[index];
            // Beside recordings, a name that fits none is more likely a slip than one more clip.
            if (ids.isEmpty() && !knowsRecordings) ids << addClipFor(annotated, clips, names);
            if (ids.size() == 1)
                add(annotated, clips[ids.first()]);
            else
                (ids.isEmpty() ? unmatched_ : ambiguous_) << annotated.name;
        }
        report();
    }

private:
    QString addClipFor(const AnnotatedClip& annotated, QHash<QString, Clip>& clips, ClipNames& names) {
        QString id = ClipNames::idFor(annotated.name);
        for (int number = 2; clips.contains(id); ++number)
            id = ClipNames::idFor(annotated.name) + u'~' + QString::number(number);
        addClip(project_, id, {});
        clips.insert(id, {.id = id});
        names.add(id, {annotated.name});
        ++result_.bareClips;
        return id;
    }

    void add(const AnnotatedClip& annotated, Clip& clip) {
        QVariantMap attributes = annotated.attributes;
        attributes.removeIf([](const auto& entry) { return builtInFieldNames().contains(entry.key()); });
        addRemarks(clip.id, attributes);
        addClip(project_, clip.id, attributes);
        if (!annotated.label.isEmpty()) {
            if (*labels_.tryInsert(clip.id, annotated.label).iterator != annotated.label)
                fail(u"%1 gives the clip %2 two labels, under two of its names."_s.arg(file_.path, inQuotes(clip.id)));
            addLabel(clip.id, annotated.label);
        }
        if (annotated.intervals.isEmpty()) return;
        const qint64 lastUs = std::ranges::max(annotated.intervals, {}, &Interval::beginUs).beginUs;
        const auto endsBefore = [&](const StreamInfo& stream) { return stream.toClipTime(stream.durationUs) < lastUs; };
        if (!clip.streams.isEmpty() && std::ranges::all_of(clip.streams, endsBefore)) outlasting_ << clip.id;
        if (clip.streams.isEmpty() &&
            std::ranges::any_of(annotated.intervals, [](const Interval& one) { return one.awaitedFrames.has_value(); }))
            guessed_ << clip.id;
        const QList<Interval> added = addImportedIntervals(project_, clip, withTypedFields(annotated),
                                                           file_.contents.namesTiers, file_.framesPerSecond);
        std::set<std::tuple<QString, QString, qint64, qint64>> places;
        for (const Interval& own : std::as_const(clip.intervals))
            if (!own.isProposal) places.emplace(own.tier, own.person, own.beginUs, own.endUs);
        if (std::ranges::any_of(added, [&](const Interval& one) {
                return !one.isProposal && places.contains({one.tier, one.person, one.beginUs, one.endUs});
            }))
            doubled_ << clip.id;
        clip.intervals << added;
        result_.annotated += added.size();
    }

    QList<Interval> withTypedFields(const AnnotatedClip& annotated) {
        QList<Interval> intervals = annotated.intervals;
        for (Interval& interval : intervals) {
            if (interval.fields.value(flagField).toString().compare(u"no", Qt::CaseInsensitive) == 0)
                interval.fields.remove(flagField);
            for (const Field& field : classes_.fields()) {
                if (!interval.fields.contains(field.name)) continue;
                const QJsonValue given = interval.fields.value(field.name);
                const auto value = attempt([&] { return valueOf(field, given.toVariant().toString()); });
                interval.fields[field.name] = value.value_or(given);
                if (!value && !illTyped_.contains(annotated.name)) illTyped_ << annotated.name;
            }
        }
        return intervals;
    }

    /// Takes them out of the attributes. Those that a person has touched stay as they are.
    void addRemarks(const QString& clipId, QVariantMap& attributes) {
        QStringList names{u"note"_s, flagField};
        for (const Field& field : classes_.fields())
            names << field.name;
        for (const QString& name : std::as_const(names)) {
            if (!attributes.contains(name)) continue;
            const auto changes =
                attempt([&] { return remarkChanges(project_, clipId, {}, {{name, attributes[name].toString()}}); });
            if (!changes) continue;
            attributes.remove(name);
            if (const auto last = lastEdit(project_, changes->first()); !last || last->origin == Origin::File)
                applyChanges(project_, *changes, Origin::File);
        }
    }

    /// It takes the place of one from a file's name, but not of a person's.
    void addLabel(const QString& clipId, const QString& className) {
        const std::optional<Edit> last = lastEdit(project_, {Topic::Label, clipId});
        QString& classId = classIds_[className];
        if (classId.isEmpty()) classId = ensureClass(project_, className).id;
        if (last && (last->change.classId() == classId || classes_.classOf(last->change.classId()).id == classId))
            return;
        if (last && last->origin != Origin::File) {
            keptLabels_ << clipId;
            return;
        }
        addImportedLabel(project_, clipId, classId);
        ++result_.labelled;
    }

    void report() {
        QStringList notes = file_.contents.notes;
        const auto note = [&](const QStringList& names, const QString& text) {
            if (!names.isEmpty()) notes << text.arg(counted(names.size(), u"clip"_s), someOf(names, 10));
        };
        note(unmatched_, u"It names %1 that the project lacks: %2."_s);
        note(ambiguous_, u"It names %1 that could each be several, so give their folders too: %2."_s);
        note(keptLabels_, u"A person's label stays on %1: %2."_s);
        note(outlasting_,
             u"It has intervals that start after the end of %1, so check that its times are seconds: %2."_s);
        note(doubled_, u"It adds another class on the span of an interval that was there, in %1: %2."_s);
        note(illTyped_, u"It gives intervals values that their fields do not offer, in %1: %2."_s);
        note(guessed_, u"It counts frames, whose times are a guess until the recording is imported, for %1: %2."_s);
        if (!notes.isEmpty()) result_.repairs << FileMessage{file_.path, notes.join(u' ')};
        if (const qsizetype all = file_.contents.clips.size(); all > 0 && unmatched_.size() + ambiguous_.size() == all)
            result_.problems << FileMessage{file_.path, u"It names none of the project's clips."_s};
        result_.unmatched << unmatched_ << ambiguous_;
    }

    const Project& project_;
    const AnnotationFile& file_;
    ImportResult& result_;
    const Catalog classes_{loadClasses(project_), {}, loadFields(project_)};
    QHash<QString, QString> classIds_, labels_;
    QStringList unmatched_, ambiguous_, keptLabels_, outlasting_, guessed_, doubled_, illTyped_;
};

} // namespace

QList<Interval> addImportedIntervals(const Project& project, const Clip& clip, QList<Interval> intervals,
                                     bool namesTiers, double framesPerSecond) {
    std::optional<FrameClock> clock;
    Existing existing(project, clip);
    QHash<QString, int> seen;
    QHash<QString, QString> classIds, namesNow;
    Changes changes;
    QList<Interval> added;
    for (Interval& interval : intervals) {
        if (interval.tier.isEmpty()) interval.tier = usualTier;
        interval.id = idOf(clip.id, interval, seen);
        qint64 slackUs = 501;
        if (interval.awaitedFrames) {
            if (!clock) clock.emplace(project, clip, framesPerSecond);
            const qint64 first = interval.awaitedFrames->begin;
            slackUs = std::max(clock->timeOf(first + 1) - clock->timeOf(first),
                               clock->timeOf(first) - clock->timeOf(first - 1)) /
                          2 +
                      1;
            setTimes(interval, *clock);
        }
        if (!interval.label.isEmpty() && !namesNow.contains(interval.label))
            namesNow[interval.label] =
                findClassEverNamed(project, interval.label).value_or(ActionClass{.name = interval.label}).name;
        if (existing.take(namesNow.value(interval.label, interval.text), interval, namesTiers, slackUs) ||
            lastEdit(project, {Topic::Interval, clip.id, interval.id}))
            continue;
        if (!interval.label.isEmpty() && !classIds.contains(interval.label))
            classIds.insert(interval.label, ensureClass(project, interval.label).id);
        interval.label = classIds.value(interval.label);
        changes << changeTo(clip.id, interval);
        added << interval;
    }
    applyChanges(project, changes, Origin::File);
    return added;
}

void importAnnotations(const Project& project, const FoundFiles& found, ImportResult& result, JobContext& job) {
    if (found.annotations.isEmpty() && !awaitsFrames(project)) return;
    timeAwaitedFrames(project, loadCatalog(project));
    QHash<QString, Clip> clips;
    ClipNames names;
    const Catalog catalog = loadCatalog(project);
    for (const Clip& clip : catalog.clips()) {
        QStringList paths;
        for (const StreamInfo& stream : clip.streams)
            paths << stream.source.path;
        clips.insert(clip.id, clip);
        names.add(clip.id, paths);
    }
    for (qsizetype done = 0; const AnnotationFile& file : found.annotations) {
        job.stopIfCancelled();
        job.report({.stage = u"Importing annotations"_s, .done = done++, .total = found.annotations.size()});
        project.database().write([&] { FileImport(project, file, result).run(clips, names); });
    }
}

} // namespace kinelens
