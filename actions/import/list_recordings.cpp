#include "actions/import/list_recordings.h"

#include "core/parallel.h"
#include "core/video/video_stream.h"

#include <QFileInfo>
#include <QSet>

namespace kinelens {
namespace {

/// Pictures among video files are their thumbnails or stills, and not the frames of one more.
void passOverStills(QList<FoundFile>& claimed, QStringList& others) {
    QSet<QString> foldersOfVideos;
    for (const FoundFile& file : std::as_const(claimed))
        if (file.importer->kind == videoKindName && !file.importer->fileForEachFrame)
            foldersOfVideos << QFileInfo(file.path).path();
    claimed.removeIf([&](const FoundFile& file) {
        const bool isStill = file.importer->kind == videoKindName && file.importer->fileForEachFrame &&
                             foldersOfVideos.contains(QFileInfo(file.path).path());
        if (isStill) others << file.path;
        return isStill;
    });
}

/// The frames of a folder become that folder. One that is alone there stays a file.
void joinFrames(QList<FoundFile>& claimed) {
    using Group = std::pair<QString, QString>; // a folder and a format
    const auto groupOf = [](const FoundFile& file) { return Group(QFileInfo(file.path).path(), file.importer->name); };
    QHash<Group, int> frames;
    for (const FoundFile& file : std::as_const(claimed))
        if (file.importer->fileForEachFrame) ++frames[groupOf(file)];
    QSet<Group> joined;
    QList<FoundFile> kept;
    for (FoundFile& file : claimed) {
        if (const Group group = file.importer->fileForEachFrame ? groupOf(file) : Group(); frames.value(group) > 1) {
            if (joined.contains(group)) continue;
            joined << group;
            const QString& folder = group.first;
            file.path = folder;
            file.relativePath = file.relativePath.contains(u'/') ? file.relativePath.section(u'/', 0, -2)
                                                                 : QFileInfo(folder).fileName();
        }
        kept << file;
    }
    claimed = kept;
}

QList<FoundFile> recordingsIn(FoundFile file, const ReadOptions& options, bool keepOpen) {
    const QFileInfo entry(file.path);
    const QList<Member> members = file.importer->list(file.path, options);
    file.container = file.path;
    file.bytes = entry.size() / std::max<qsizetype>(1, members.size());
    file.options = options;
    file.name = entry.isDir() ? entry.fileName() : withoutExtension(entry.fileName());
    QList<FoundFile> recordings;
    for (const Member& member : members) {
        FoundFile& recording = recordings.emplaceBack(file);
        recording.member = member;
        if (members.size() == 1 && !keepOpen)
            recording.member.read = [importer = file.importer, path = file.path](const ReadOptions& given,
                                                                                 const ReadContext& context) {
                const QList<Member> again = importer->list(path, given);
                if (again.size() != 1) fail(u"It changed while it was imported."_s);
                return again.first().read(given, context);
            };
        if (member.name.isEmpty() || (members.size() == 1 && member.name == file.name)) continue;
        recording.path += u'/' + member.name;
        recording.relativePath = withoutExtension(file.relativePath) + u'/' + member.name;
        recording.name = member.name.section(u'/', -1);
    }
    return recordings;
}

/// What at least `share` of the samples were judged to have.
QString agreedOn(const std::vector<QMap<QString, QString>>& samples, const QString& key, double share) {
    for (const auto& sample : samples) {
        const auto agreeing =
            std::ranges::count(samples, sample.value(key), [&](const auto& other) { return other.value(key); });
        if (static_cast<double>(agreeing) >= share * static_cast<double>(samples.size())) return sample.value(key);
    }
    return {};
}

void judgeGroup(const QList<FoundFile*>& group, QStringList& notes, JobContext& job) {
    constexpr qsizetype mostSamples = 25;
    std::vector<QMap<QString, QString>> samples;
    QSet<int> jointCounts;
    const qsizetype count = std::min(mostSamples, group.size());
    for (qsizetype index = 0; index < count; ++index) {
        job.stopIfCancelled();
        const auto recording = attempt([&] { return group[index * group.size() / count]->read(); });
        if (!recording) continue;
        samples.push_back(recording->judged);
        jointCounts << recording->details[u"joints"].toInt();
    }
    if (jointCounts.size() != 1) return; // they are of several sources
    QMap<QString, QString> agreed;
    for (const QString& key : {u"layout"_s, u"up"_s})
        if (const QString value = agreedOn(samples, key, 0.55); !value.isEmpty()) agreed[key] = value;
    if (agreed.isEmpty()) return;
    notes << group.first()->importer->title + u": "_s + describeJudgements(agreed);
    for (FoundFile* file : group) {
        file->options.layout = agreed.value(u"layout"_s, file->options.layout);
        file->options.up = agreed.value(u"up"_s, file->options.up);
    }
}

} // namespace

void listRecordings(QList<FoundFile> claimed, const ReadOptions& options, FoundFiles& found, JobContext& job) {
    passOverStills(claimed, found.otherFiles);
    joinFrames(claimed);
    // Listing may read a whole file. With many of them, that is let go and done again, or all would be in memory.
    const bool keepOpen = claimed.size() <= 8;
    std::vector<Result<QList<FoundFile>>> lists(claimed.size());
    parallelFor(claimed.size(), [&](qsizetype index) {
        if (!job.cancelRequested())
            lists[index] = attempt([&] { return recordingsIn(claimed.at(index), options, keepOpen); });
    });
    job.stopIfCancelled();
    for (qsizetype index = 0; index < claimed.size(); ++index)
        if (lists[index] && lists[index]->isEmpty())
            found.otherFiles << claimed.at(index).path; // such as a picture that is no frame of a sequence
        else if (lists[index])
            found.files << std::move(*lists[index]);
        else
            found.problems << FileMessage{.path = claimed.at(index).path, .text = lists[index].error().message};
}

void judgeTogether(FoundFiles& found, JobContext& job) {
    for (const Importer& importer : importers()) {
        QList<FoundFile*> group;
        for (FoundFile& file : found.files)
            if (importer.judges && file.importer == &importer) group << &file;
        if (group.size() > 1) judgeGroup(group, found.notes, job);
    }
}

QString describeJudgements(const QMap<QString, QString>& judged) {
    QStringList parts;
    for (const auto& [key, value] : judged.asKeyValueRange())
        parts << (key == u"up" ? value + u" points up"_s : u"the %1 is %2"_s.arg(key, value));
    return parts.isEmpty() ? QString()
                           : u"Judged from the values: %1."_s.arg(
                                 QLocale(QLocale::English, QLocale::UnitedKingdom).createSeparatedList(parts));
}

} // namespace kinelens
