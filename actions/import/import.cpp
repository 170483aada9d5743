#include "actions/import/import.h"

#include "actions/import/clip_ids.h"
#include "actions/import/list_recordings.h"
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
};

class Import {
public:
    Import(const Project& project, const FoundFiles& found, JobContext& job)
        : project_(project), job_(job), ids_(loadCatalog(project), found.files), result_{.problems = found.problems} {}

    ImportResult run(std::span<const FoundFile> files) {
        // Storing takes one thread, so the next batch is read meanwhile.
        const auto readFrom = [&](qsizetype first) {
            return std::async(std::launch::async, &Import::readBatch, this, files.subspan(first));
        };
        auto next = readFrom(0);
        for (qsizetype done = 0; done < std::ssize(files);) {
            job_.report({.stage = u"Importing"_s, .done = done, .total = std::ssize(files)});
            std::vector<Item> batch = next.get();
            done += std::ssize(batch);
            next = readFrom(done);
            for (Item& item : batch)
                place(item);
            store(batch);
        }
        job_.report({.stage = u"Importing"_s, .done = std::ssize(files), .total = std::ssize(files)});
        return result_;
    }

private:
    std::vector<Item> readBatch(std::span<const FoundFile> files) const {
        std::vector<Item> batch;
        qint64 bytes = 0;
        for (const FoundFile& file : files) {
            if (std::ssize(batch) == mostFilesInBatch || bytes > mostSourceBytesInBatch) break;
            batch.push_back({.file = &file, .clipId = ids_.unchanged(file), .source = sourceOf(file)});
            bytes += file.bytes;
        }
        parallelFor(std::ssize(batch), [&](qsizetype index) {
            Item& item = batch[index];
            if (!item.clipId.isEmpty() || job_.cancelRequested()) return;
            item.recording = attempt([&] { return item.file->read(); });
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
        if (!item.recording->judged.isEmpty()) notes << describeJudgements(item.recording->judged);
        if (item.clipId != file.name && item.clipId != withoutExtension(file.relativePath))
            notes << u"Another recording has its name, so it is the clip %1."_s.arg(inQuotes(item.clipId));
        if (!notes.isEmpty()) result_.repairs << FileMessage{.path = file.path, .text = notes.join(u' ')};
    }

    void store(const std::vector<Item>& batch) {
        std::vector<const NamedArrays*> groups;
        for (const Item& item : batch)
            if (item.isNew) groups.push_back(&item.recording->arrays);
        const QString arraysFile = groups.empty() ? QString() : project_.arrays().write(groups);

        project_.database().write([&] {
            QHash<const Dataset*, QList<Clip>> members;
            QMap<QString, Split> ownSplits;
            int group = 0;
            for (const Item& item : batch) {
                if (item.clipId.isEmpty()) continue;
                const FoundFile& file = *item.file;
                addClip(project_, item.clipId, file.attributes);
                if (item.isNew) addStream(project_, item.clipId, streamOf(item, arraysFile, group++));
                if (file.dataset != nullptr)
                    members[file.dataset] << Clip{.id = item.clipId, .attributes = file.attributes};
                for (const auto& [name, part] : file.member.splits.asKeyValueRange()) {
                    Split& split = ownSplits[name];
                    split.name = name;
                    split.dataset = QFileInfo(file.container).fileName();
                    split.parts.insert(item.clipId, part);
                }
                if (file.classFromDataset) addClassesOf(*file.dataset);
                if (!file.className.isEmpty() && !hasEdits(project_, item.clipId)) {
                    addImportedLabel(project_, item.clipId, classId(file.className));
                    ++result_.labelled;
                }
            }
            for (const Split& split : std::as_const(ownSplits))
                addToSplit(project_, split);
            for (const auto& [dataset, clips] : members.asKeyValueRange())
                addSplitsOf(*dataset, Catalog({}, clips));
        });
    }

    static StreamInfo streamOf(const Item& item, const QString& arraysFile, int group) {
        return {.role = item.recording->kind,
                .kind = item.recording->kind,
                .source = item.source,
                .durationUs = item.recording->durationUs(),
                .arraysFile = arraysFile,
                .arraysGroup = QString::number(group),
                .details = item.recording->details};
    }

    QString classId(const QString& name, const QString& dataset = {}) {
        if (!classIds_.contains(name)) classIds_.insert(name, ensureClass(project_, name, dataset).id);
        return classIds_.value(name);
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
    ClipIds ids_;
    ImportResult result_;
    QHash<QString, QString> classIds_;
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
    const auto nameless = std::ranges::count(found.files, QString(), &FoundFile::className);
    if (nameless > found.unmatched.size())
        job.note(u"Nothing names the class of %1. A pattern such as {class}/{*} takes labels from folders and file "
                 u"names; import again with one."_s.arg(counted(nameless, u"recording"_s)));
}

} // namespace

QString ImportResult::summary() const {
    QString text = u"Imported "_s + counted(added, u"clip"_s);
    if (!datasets.isEmpty()) text += u" of "_s + QLocale(QLocale::English).createSeparatedList(datasets);
    text += u", with %1."_s.arg(counted(labelled, u"new label"_s));
    if (alreadyThere > 0) text += u" The project already had %1."_s.arg(counted(alreadyThere, u"clip"_s));
    if (!problems.isEmpty()) text += u" %1 could not be read."_s.arg(counted(problems.size(), u"file"_s));
    return text;
}

ImportResult importFiles(const Project& project, const FoundFiles& found, JobContext& job) {
    // Two imports at once could give one id to two recordings.
    QLockFile lock(project.folder() + u"/import.lock"_s);
    lock.setStaleLockTime(0);
    while (!lock.tryLock(std::chrono::milliseconds(200))) {
        if (lock.error() != QLockFile::LockFailedError) fail(u"Cannot write in %1."_s.arg(project.folder()));
        job.report({.stage = u"Waiting for another import"_s});
        job.stopIfCancelled();
    }
    ImportResult result = Import(project, found, job).run(found.files);
    noteWhatWasLeft(found, job);
    if (result.alreadyThere > 0 && found.files.first().options != ReadOptions())
        job.note(u"Clips that the project already had keep their layout, axes and rate."_s);
    return result;
}

ReadFile readRecording(const QString& path, const ReadOptions& options, const QString& clip) {
    JobContext job;
    const FoundFiles found = findFiles({.paths = {path}, .options = options}, job);
    if (found.files.isEmpty())
        fail(path + u": "_s +
             found.problems.value(0, {.text = u"It is on its data set's list of faulty clips."_s}).text);
    ReadFile read;
    for (const FoundFile& file : found.files)
        read.clips << file.name;
    const qsizetype index = clip.isEmpty() ? 0 : read.clips.indexOf(clip);
    if (index < 0) refuse(u"%1 has no clip %2. It has %3."_s.arg(path, inQuotes(clip), someOf(read.clips, 20)));
    const FoundFile& file = found.files[index];
    auto recording = attempt([&] { return file.read(); });
    if (!recording) fail((found.files.size() == 1 ? path : file.path) + u": "_s + recording.error().message);
    read.format = file.importer->name;
    read.clip = file.name;
    read.recording = std::move(*recording);
    read.recording.notes << found.notes;
    if (!read.recording.judged.isEmpty()) read.recording.notes << describeJudgements(read.recording.judged);
    if (clip.isEmpty() && read.clips.size() > 1)
        read.recording.notes << u"This is the first of %1: %2."_s.arg(counted(read.clips.size(), u"clip"_s),
                                                                      someOf(read.clips));
    return read;
}

} // namespace kinelens
