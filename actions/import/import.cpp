#include "actions/import/import.h"

#include "actions/annotations/import_annotations.h"
#include "actions/import/clip_ids.h"
#include "actions/import/excerpts.h"
#include "actions/import/list_recordings.h"
#include "core/events/stored_events.h"
#include "core/parallel.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"
#include "core/store/label_store.h"

#include <QFileInfo>
#include <QLocale>
#include <QLockFile>

#include <future>

namespace kinelens {
namespace {

/// A batch is one HDF5 file and one transaction, both short enough for other threads to wait for.
constexpr qsizetype mostFilesInBatch = 512;
constexpr qint64 mostSourceBytesInBatch = qint64{64} << 20;

struct Item {
    const FoundFile* file = nullptr;
    QString clipId; ///< Empty for a file that cannot be read.
    Source source;
    Result<Recording> recording;
    bool isNew = false;
    StreamInfo stream;
};

class Import {
public:
    Import(const Project& project, const FoundFiles& found, JobContext& job)
        : project_(project), job_(job), before_(loadCatalog(project)), ids_(before_, found.files),
          result_{.problems = found.problems} {
        for (const FoundFile& sheet : found.sheets)
            if (!sheet.importer->annotate)
                result_.problems << FileMessage{
                    .path = sheet.path,
                    .text =
                        u"The recording that it labels is not among these. NAME_labels.csv goes beside NAME.aedat."_s};
    }

    ImportResult run(std::span<const FoundFile> files) {
        addNumberedClasses(files);
        // Storing takes one thread, so the next batch is read meanwhile.
        const auto readFrom = [&](qsizetype first) {
            return std::async(std::launch::async, &Import::readBatch, this, files.subspan(first));
        };
        auto next = readFrom(0);
        for (qsizetype done = 0; done < std::ssize(files);) {
            job_.report({.stage = u"Importing"_s, .done = done, .total = std::ssize(files)});
            while (next.wait_for(std::chrono::milliseconds(300)) == std::future_status::timeout)
                if (rowsRead_ > 0)
                    job_.report({.stage = u"Importing"_s,
                                 .done = done,
                                 .total = std::ssize(files),
                                 .detail = counted(rowsRead_, u"event"_s)});
            std::vector<Item> batch = next.get();
            done += std::ssize(batch);
            next = readFrom(done);
            for (Item& item : batch)
                place(item);
            store(batch);
        }
        job_.report({.stage = u"Importing"_s, .done = std::ssize(files), .total = std::ssize(files)});
        alignUntimedStreams(project_);
        result_.clips = clipsAddedTo_.size();
        for (const auto& [repair, more] : std::as_const(judgements_))
            if (more > 0)
                result_.repairs[repair].text += u" The same holds for %1."_s.arg(counted(more, u"more file"_s));
        return result_;
    }

private:
    std::vector<Item> readBatch(std::span<const FoundFile> files) {
        std::vector<Item> batch;
        qint64 bytes = 0;
        for (const FoundFile& file : files) {
            if (std::ssize(batch) == mostFilesInBatch || bytes > mostSourceBytesInBatch) break;
            batch.push_back({.file = &file, .clipId = ids_.unchanged(file), .source = sourceOf(file)});
            bytes += file.bytes * (file.importer->kind == eventsKindName ? 4 : 1); // packed events grow in memory
        }
        const ReadContext context{.scratchFolder = project_.arrays().folder(), .onRows = [&](qint64 more) {
                                      job_.stopIfCancelled();
                                      rowsRead_ += more;
                                  }};
        parallelFor(std::ssize(batch), [&](qsizetype index) {
            Item& item = batch[index];
            if (!item.clipId.isEmpty() || job_.cancelRequested()) return;
            item.recording = attempt([&] { return item.file->read(context); });
            if (item.recording) item.source.fingerprint = item.recording->fingerprint();
        });
        job_.stopIfCancelled();
        return batch;
    }

    void place(Item& item) {
        const FoundFile& file = *item.file;
        if (!item.recording) {
            result_.problems << FileMessage{.path = file.path, .text = item.recording.error().message};
            return;
        }
        if (item.clipId.isEmpty()) item.clipId = ids_.claimCopy(file, item.source.fingerprint);
        item.isNew = item.clipId.isEmpty();
        ++(item.isNew ? result_.added : result_.alreadyThere);
        if (!item.isNew) return;
        item.clipId = ids_.claimNew(file);
        QStringList notes = item.recording->notes;
        clipsAddedTo_ << item.clipId;
        // The files of a data set are all judged alike, which is said once.
        if (const QString judged = describeJudgements(item.recording->judged); judgements_.contains(judged)) {
            ++judgements_[judged].second;
        } else if (!judged.isEmpty()) {
            judgements_[judged] = {result_.repairs.size(), 0};
            notes << judged;
        }
        if (item.clipId != file.name && item.clipId != withoutExtension(file.relativePath))
            notes << u"Another recording has its name, so it is the clip %1."_s.arg(inQuotes(item.clipId));
        if (!notes.isEmpty()) result_.repairs << FileMessage{.path = file.path, .text = notes.join(u' ')};
    }

    /// The clips of one batch that belong to each data set, and to each split that came with the files.
    struct Memberships {
        QHash<const Dataset*, QList<Clip>> datasets;
        QMap<QString, Split> splits;
    };

    void store(std::vector<Item>& batch) {
        storeArrays(batch);
        project_.database().write([&] {
            Memberships members;
            for (const Item& item : batch) {
                if (item.clipId.isEmpty()) continue;
                storeClip(item.clipId, *item.file, item.file->className, members);
                if (item.isNew) addStream(project_, item.clipId, item.stream);
                if (const QString former = ids_.formerlyAt(*item.file); !former.isEmpty() && former != item.clipId)
                    markSuperseded(former, item);
                if (!item.isNew && item.recording->details.contains(fileKey)) relinkIfMissing(item);
                if (!item.file->actionFrames.isEmpty() && !item.file->className.isEmpty()) storeActionFrames(item);
                if (!item.file->intervals.isEmpty()) storeIntervals(item, members);
            }
            for (const Split& split : std::as_const(members.splits))
                addToSplit(project_, split);
            for (const auto& [dataset, clips] : members.datasets.asKeyValueRange())
                addSplitsOf(*dataset, Catalog({}, clips));
        });
    }

    void storeArrays(std::vector<Item>& batch) const {
        std::vector<const NamedArrays*> groups;
        for (Item& item : batch) {
            if (!item.isNew) continue;
            const Recording& recording = *item.recording;
            item.stream = {.role = item.file->role(),
                           .kind = recording.kind,
                           .source = item.source,
                           .durationUs = recording.durationUs(),
                           .arraysFile = recording.onDisk ? project_.arrays().adopt(*recording.onDisk) : QString(),
                           .arraysGroup = QString::number(recording.onDisk ? 0 : groups.size()),
                           .details = project_.detailsToStore(recording.details)};
            if (!recording.onDisk) groups.push_back(&recording.arrays);
        }
        const QString shared = groups.empty() ? QString() : project_.arrays().write(groups);
        for (Item& item : batch)
            if (item.stream.arraysFile.isEmpty()) item.stream.arraysFile = shared;
    }

    void storeClip(const QString& id, const FoundFile& file, const QString& className, Memberships& members) {
        addClip(project_, id, file.attributes);
        if (file.dataset != nullptr) members.datasets[file.dataset] << Clip{.id = id, .attributes = file.attributes};
        for (const auto& [name, part] : file.member.splits.asKeyValueRange()) {
            Split& split = members.splits[name];
            split.name = name;
            split.dataset = QFileInfo(file.container).fileName();
            split.parts.insert(id, part);
        }
        if (file.classFromDataset) addClassesOf(*file.dataset);
        if (className.isEmpty() || lastEdit(project_, {Topic::Label, id})) return;
        addImportedLabel(project_, id, classId(className));
        ++result_.labelled;
    }

    /// As it is stored, or is about to be.
    const StreamInfo* streamOf(const Item& item) const {
        return item.isNew ? &item.stream : streamBefore(item.clipId, *item.file);
    }

    /// It may have been imported with another pattern.
    const StreamInfo* streamBefore(const QString& clipId, const FoundFile& file) const {
        const Clip& clip = before_.clip(clipId);
        const auto namesake = std::ranges::find_if(clip.streams, [&](const StreamInfo& stream) {
            return stream.kind == file.importer->kind &&
                   QFileInfo(stream.source.path).fileName() == QFileInfo(file.path).fileName();
        });
        if (const StreamInfo* own = clip.streamIn(file.role())) return own;
        return namesake != clip.streams.end() ? &*namesake : nullptr;
    }

    void relinkIfMissing(const Item& item) {
        const StreamInfo* old = streamOf(item);
        if (old == nullptr || project_.storedStream(*old).fileIsThere()) return;
        StreamInfo moved = *old;
        moved.source = item.source;
        moved.details = project_.detailsToStore(item.recording->details);
        relinkStream(project_, item.clipId, moved);
        ++result_.relinked;
    }

    /// Its label may not be the new recording's, so it stays a clip of its own, which can no longer be opened.
    void markSuperseded(const QString& clipId, const Item& item) {
        const StreamInfo& old = *streamBefore(clipId, *item.file);
        if (old.source.fingerprint == item.source.fingerprint) return;
        for (StreamInfo stream : before_.clip(clipId).streams) {
            if (stream.role != old.role && stream.madeFrom() != old.role) continue;
            stream.details[supersededKey] = true;
            relinkStream(project_, clipId, stream);
        }
        result_.repairs << FileMessage{
            item.file->path,
            u"It has changed since it became the clip %1, which runs now leave out. It is now the clip %2."_s.arg(
                inQuotes(clipId), inQuotes(item.clipId))};
    }

    void storeActionFrames(const Item& item) {
        const StreamInfo* stream = streamOf(item);
        if (stream == nullptr) return;
        Clip clip = before_.clips().value(before_.indexOf(item.clipId), {.id = item.clipId});
        clip.streams = {*stream};
        const qint64 frames = stream->details[u"frames"].toInteger();
        QList<Interval> intervals;
        for (const auto& [begin, end] : item.file->actionFrames)
            if (begin >= 0 && begin < std::min(end, frames))
                intervals << Interval{.label = item.file->className,
                                      .awaitedFrames = FrameSpan{begin, std::min(end, frames)}};
            else
                result_.repairs << FileMessage{
                    item.file->path, u"Its list names the frames %1 to %2, which it lacks."_s.arg(begin + 1).arg(end)};
        result_.annotated += addImportedIntervals(project_, clip, intervals).size();
    }

    void storeIntervals(const Item& item, Memberships& members) {
        const FoundFile& file = *item.file;
        const Clip clip = before_.clips().value(before_.indexOf(item.clipId), {.id = item.clipId});
        const StreamInfo* whole = streamOf(item);
        if (whole == nullptr) return;
        const auto excerpts = attempt([&] { return excerptsOf(file.intervals, clip, *whole, before_); });
        if (!excerpts) result_.problems << FileMessage{intervalSheetOf(file.container), excerpts.error().message};
        QList<Interval> intervals;
        for (const auto& [id, className, span, stream] : excerpts.value_or(QList<Excerpt>())) {
            if (before_.indexOf(id) < 0) ++result_.intervals;
            storeClip(id, file, className, members);
            addStream(project_, id, stream);
            intervals << Interval{.label = className, .beginUs = span.begin, .endUs = span.end};
        }
        addImportedIntervals(project_, clip, intervals);
    }

    QString classId(const QString& name, const QString& dataset = {}) {
        if (!classIds_.contains(name)) classIds_.insert(name, ensureClass(project_, name, dataset).id);
        return classIds_.value(name);
    }

    /// In the order of their numbers, and not as a list happens to bring them.
    void addNumberedClasses(std::span<const FoundFile> files) {
        QMap<qint64, QString> names;
        for (const FoundFile& file : files)
            if (const QVariant value = attributeValue(file.className); value.typeId() == QMetaType::LongLong)
                names.insert(value.toLongLong(), file.className);
        if (!names.isEmpty())
            project_.database().write([&] {
                for (const QString& name : std::as_const(names))
                    classId(name);
            });
    }

    void addClassesOf(const Dataset& dataset) {
        if (result_.datasets.contains(dataset.title)) return;
        result_.datasets << dataset.title;
        for (const QString& name : dataset.classNames)
            classId(name, dataset.name);
    }

    void addSplitsOf(const Dataset& dataset, const Catalog& members) const {
        for (const Dataset::StandardSplit& standard : dataset.splits) {
            Split split{.name = standard.name, .dataset = dataset.name};
            for (const Clip& clip : members.clips())
                split.parts.insert(clip.id, Part::Train);
            for (const auto& [query, part] :
                 {std::pair(standard.validation, Part::Validation), std::pair(standard.test, Part::Test)})
                if (!query.isEmpty())
                    for (const Clip* clip : selectClips(members, query))
                        split.parts.insert(clip->id, part);
            addToSplit(project_, split);
        }
    }

    const Project& project_;
    JobContext& job_;
    const Catalog before_;
    ClipIds ids_;
    ImportResult result_;
    QHash<QString, QString> classIds_;
    QSet<QString> clipsAddedTo_;
    QHash<QString, std::pair<qsizetype, qsizetype>>
        judgements_; ///< The repair that says each, and how many more it is true of.
    std::atomic<qint64> rowsRead_ = 0;
};

void noteWhatWasLeft(const FoundFiles& found, JobContext& job) {
    for (const QString& note : found.notes)
        job.note(note);
    if (!found.unmatched.isEmpty())
        job.note(u"The pattern does not fit %1: %2."_s.arg(counted(found.unmatched.size(), u"recording"_s),
                                                           someOf(found.unmatched)));
    if (!found.skipped.isEmpty())
        job.note(u"Left out %1 that the data set's authors list as faulty."_s.arg(
            counted(found.skipped.size(), u"recording"_s)));
    QStringList others;
    for (const QString& path : found.otherFiles)
        others << QFileInfo(path).fileName();
    if (!others.isEmpty())
        job.note(u"Passed over %1 in no known format: %2."_s.arg(counted(others.size(), u"file"_s), someOf(others)));
    const auto nameless = std::ranges::count_if(
        found.files, [](const FoundFile& file) { return file.className.isEmpty() && file.intervals.isEmpty(); });
    if (nameless > found.unmatched.size() && found.annotations.isEmpty())
        job.note(u"Nothing names the class of %1. A pattern such as {class}/{*} takes labels from folders and file "
                 u"names; import again with one."_s.arg(counted(nameless, u"recording"_s)));
}

} // namespace

QString ImportResult::summary() const {
    QString text = u"Imported "_s + (clips < added ? counted(added, u"recording"_s) + u" in "_s : QString()) +
                   counted(clips, u"clip"_s);
    if (!datasets.isEmpty()) text += u" of "_s + QLocale(QLocale::English).createSeparatedList(datasets);
    text += u", with %1."_s.arg(counted(labelled, u"new label"_s));
    if (added + alreadyThere == 0 && annotated + bareClips + labelled > 0)
        text = u"Imported %1."_s.arg(counted(labelled, u"label"_s));
    if (annotated > 0) text += u" Added %1."_s.arg(counted(annotated, u"interval"_s));
    if (bareClips > 0) text += u" Made %1 without a recording."_s.arg(counted(bareClips, u"clip"_s));
    if (intervals > 0) text += u" Made %1 of intervals."_s.arg(counted(intervals, u"more clip"_s));
    if (alreadyThere > 0) text += u" The project already had %1."_s.arg(counted(alreadyThere, u"clip"_s));
    if (relinked > 0) text += u" Found %1 that had moved."_s.arg(counted(relinked, u"recording"_s));
    if (!problems.isEmpty()) text += u" %1 could not be read."_s.arg(counted(problems.size(), u"file"_s));
    return text;
}

std::unique_ptr<QLockFile> waitForImports(const Project& project, JobContext& job) {
    auto lock = std::make_unique<QLockFile>(project.folder() + u"/import.lock"_s);
    lock->setStaleLockTime(0);
    while (!lock->tryLock(std::chrono::milliseconds(200))) {
        if (lock->error() != QLockFile::LockFailedError) fail(u"Cannot write in %1."_s.arg(project.folder()));
        job.report({.stage = u"Waiting for another import"_s});
        job.stopIfCancelled();
    }
    project.arrays().removeUnfinished();
    return lock;
}

ImportResult importFiles(const Project& project, const FoundFiles& found, JobContext& job) {
    const auto lock = waitForImports(project, job);
    ImportResult result = Import(project, found, job).run(found.files);
    importAnnotations(project, found, result, job);
    noteWhatWasLeft(found, job);
    if (result.alreadyThere > 0 && found.files.first().options != ReadOptions())
        job.note(u"Clips that the project already had stay as they were read then."_s);
    return result;
}

} // namespace kinelens
