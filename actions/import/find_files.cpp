#include "actions/import/find_files.h"

#include "actions/import/bundled_labels.h"
#include "actions/import/label_table.h"
#include "actions/import/list_files.h"
#include "actions/import/list_recordings.h"
#include "core/catalog.h"
#include "core/files.h"
#include "core/parallel.h"
#include "core/store/project.h"

#include <QDir>
#include <QSet>

namespace kinelens {
namespace {

using Fields = QMap<QString, QString>;

struct Candidate {
    FoundFile file;
    bool namedByUser = false;
    QString problem;
};

class Search {
public:
    explicit Search(JobContext& job) : job_(job) {}

    QList<Candidate> candidates;

    void add(const QString& path) {
        const QFileInfo entry(QDir(path).absolutePath());
        if (!entry.exists()) fail(u"There is no file or folder %1."_s.arg(path));
        if (entry.isDir())
            addFolder(entry, entry.filePath());
        else
            addFile(entry, entry.fileName(), true);
    }

private:
    /// Links may lead to one place twice, or in a circle.
    bool isNew(const QFileInfo& entry) {
        const QString place = entry.isDir() ? entry.canonicalFilePath() : entry.filePath();
        return !visited_.contains(place) && visited_.insert(place) != visited_.end();
    }

    void addFile(const QFileInfo& entry, const QString& relativePath, bool namedByUser) {
        if (!isNew(entry)) return;
        candidates << Candidate{.file = {.path = entry.filePath(), .relativePath = relativePath},
                                .namedByUser = namedByUser,
                                .problem =
                                    entry.isFile() ? QString() : u"It is not a regular file, or its link is broken."_s};
    }

    void addFolder(const QFileInfo& folder, const QString& root) {
        job_.stopIfCancelled();
        if (!isNew(folder)) return;
        if (!folder.isReadable())
            candidates << Candidate{.file = {.path = folder.filePath()}, .problem = u"The folder cannot be read."_s};
        const bool isProject = Project::existsAt(folder.filePath());
        const QStringList ownFolders{u"arrays"_s, u"runs"_s, u"cache"_s};
        for (const QFileInfo& entry :
             QDir(folder.filePath())
                 .entryInfoList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot, QDir::Name)) {
            if (!entry.isDir())
                addFile(entry, entry.filePath().mid(root.size()).section(u'/', 0, -1, QString::SectionSkipEmpty),
                        false);
            else if (!isProject || !ownFolders.contains(entry.fileName()))
                addFolder(entry, root);
        }
    }

    JobContext& job_;
    QSet<QString> visited_;
};

void recogniseAll(QList<Candidate>& candidates, const ReadOptions& options, JobContext& job) {
    const std::span all(candidates);
    parallelFor(std::ssize(all), [&](qsizetype index) {
        Candidate& candidate = all[index];
        if (job.cancelRequested() || !candidate.problem.isEmpty()) return;
        const auto importer = attempt([&] { return recognise(candidate.file.path, options); });
        if (importer)
            candidate.file.importer = *importer;
        else
            candidate.problem = importer.error().message;
    });
    job.stopIfCancelled();
}

void apply(FoundFile& file, Fields fields) {
    if (fields.contains(u"id"_s)) file.name = fields.take(u"id"_s);
    file.streamName = fields.take(u"stream"_s);
    if (fields.contains(u"class"_s)) file.className = fields.take(u"class"_s);
    for (const auto& [name, value] : fields.asKeyValueRange())
        file.attributes[name] = attributeValue(value);
}

/// Where two data sets read a name, as NTU's two do, the one that reads more of the files wins, and then the smaller.
void applyDatasets(QList<FoundFile>& files) {
    std::vector<std::pair<const Dataset*, QHash<qsizetype, Fields>>> readings;
    for (const Dataset& dataset : datasets()) {
        auto& read = readings.emplace_back(&dataset, QHash<qsizetype, Fields>()).second;
        for (qsizetype index = 0; index < files.size(); ++index)
            if (const auto fields = dataset.read(files.at(index).path)) read.insert(index, *fields);
    }
    std::ranges::stable_sort(readings, {}, [](const auto& reading) {
        return std::pair(-reading.second.size(), reading.first->classNames.size());
    });
    for (const auto& [dataset, read] : readings)
        for (const auto& [index, fields] : read.asKeyValueRange()) {
            FoundFile& file = files[index];
            if (file.dataset != nullptr) continue;
            file.dataset = dataset;
            file.classFromDataset = true;
            file.attributes[u"dataset"_s] = dataset->name;
            apply(file, fields);
        }
}

/// A class that a file names comes before the one in its name. One that it only numbers comes after.
void applyOwnLabels(QList<FoundFile>& files) {
    for (FoundFile& file : files)
        if (!file.member.className.isEmpty())
            file.className = file.member.className;
        else if (file.className.isEmpty() && file.member.classNumber)
            file.className = u"class %1"_s.arg(*file.member.classNumber);
}

void applyPattern(FoundFiles& found, const NamePattern& pattern) {
    for (FoundFile& file : found.files) {
        const auto fields = pattern.match(file.path);
        if (!fields) {
            found.unmatched << file.relativePath;
            continue;
        }
        if (fields->contains(u"class"_s)) file.classFromDataset = false;
        apply(file, *fields);
    }
    if (!found.files.isEmpty() && found.unmatched.size() == found.files.size())
        refuse(u"The pattern fits none of the files. One of them is %1."_s.arg(found.files.first().path));
}

bool isSkipList(const QString& path) {
    return std::ranges::any_of(datasets(), [&](const Dataset& dataset) {
        return !dataset.skipLists.isEmpty() && QDir::match(dataset.skipLists, QFileInfo(path).fileName());
    });
}

void applySkipLists(FoundFiles& found) {
    QSet<QString> listed;
    for (const QString& path : std::as_const(found.otherFiles))
        if (isSkipList(path))
            for (const QString& word : QString::fromUtf8(readText(path)).simplified().split(u' '))
                listed << word;
    found.files.removeIf([&](const FoundFile& file) {
        const bool skip = file.dataset != nullptr && listed.contains(file.name);
        if (skip) found.skipped << file.path;
        return skip;
    });
}

/// A file that no importer claims is a damaged recording, and no bystander, if the user or a pattern picks it out and
/// it has the recordings' extension. Returns the files that are claimed.
QList<FoundFile> sortOut(const QList<Candidate>& candidates, const std::optional<NamePattern>& pattern,
                         FoundFiles& found) {
    QSet<QString> extensions;
    for (const Candidate& candidate : candidates)
        if (candidate.file.importer != nullptr) extensions << QFileInfo(candidate.file.path).suffix();
    const auto namedLikeRecording = [&](const QString& path) {
        return extensions.contains(QFileInfo(path).suffix()) &&
               ((pattern && pattern->match(path)) || std::ranges::any_of(datasets(), [&](const Dataset& dataset) {
                    return dataset.read(path).has_value();
                }));
    };
    QList<FoundFile> claimed;
    for (const auto& [file, namedByUser, problem] : candidates) {
        if (file.importer != nullptr)
            claimed << file;
        else if (!problem.isEmpty())
            found.problems << FileMessage{.path = file.path, .text = problem};
        else if ((namedByUser && !isSkipList(file.path) && (extensions.isEmpty() || !isListFile(file.path))) ||
                 namedLikeRecording(file.path))
            found.problems << FileMessage{.path = file.path, .text = whyUnrecognised(file.path)};
        else
            found.otherFiles << file.path;
    }
    return claimed;
}

} // namespace

FoundFiles findFiles(const ImportRequest& request, JobContext& job) {
    request.options.check();
    std::optional<NamePattern> pattern;
    if (!request.pattern.trimmed().isEmpty()) pattern.emplace(request.pattern);

    job.report({.stage = u"Looking for recordings"_s});
    Search search(job);
    for (const QString& path : request.paths)
        search.add(path);
    recogniseAll(search.candidates, request.options, job);

    FoundFiles found;
    listRecordings(sortOut(search.candidates, pattern, found), request.options, found, job);
    applyDatasets(found.files);
    applyIntervalSheets(found);
    applyOwnLabels(found.files);
    applyFolderTrees(found);
    applyListFiles(found);
    if (pattern) applyPattern(found, *pattern);
    if (!pattern && request.labels.isEmpty()) applyClassFolders(found);
    readAnnotations(found, request, job);
    applySkipLists(found);
    judgeTogether(found, job);
    if (found.files.isEmpty() && found.problems.isEmpty() && found.skipped.isEmpty() && found.sheets.isEmpty() &&
        found.annotations.isEmpty())
        fail(u"There is no recording in %1. Kinelens reads %2."_s.arg(someOf(request.paths), readableFormats()));
    return found;
}

} // namespace kinelens
