#include "actions/from_video/make_streams.h"

#include "core/parallel.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"

namespace kinelens {
namespace {

void store(const QString& folder, const ChosenVideo& chosen, const QString& format, Recording recording) {
    const Project project = Project::open(folder); // this thread's own
    recording.details[u"made_from"] = chosen.video->role;
    recording.details[u"duration_us"] = chosen.video->durationUs;
    addMadeStream(project, chosen.clip->id,
                  {.role = chosen.role,
                   .kind = recording.kind,
                   .source = {.format = format, .fingerprint = recording.fingerprint()},
                   .durationUs = recording.durationUs(),
                   .arraysFile = recording.onDisk ? project.arrays().adopt(*recording.onDisk)
                                                  : project.arrays().write({&recording.arrays}),
                   .arraysGroup = u"0"_s,
                   .details = recording.details});
}

/// Why what has the role must stay, if it must.
QString objectionTo(const ChosenVideo& chosen) {
    if (chosen.earlier == nullptr) return {};
    if (chosen.earlier->madeFrom().isEmpty())
        return u"It has an imported stream named %1."_s.arg(inQuotes(chosen.role));
    if (!chosen.earlier->corrections.isEmpty())
        return u"Its tracks have been corrected, so they stay. Revert those edits to find them again."_s;
    return {};
}

} // namespace

QString MadeStreams::summary(const QString& madeWords, const QString& emptyWords) const {
    QString text = u"%1 %2."_s.arg(madeWords, counted(made, u"video"_s));
    if (alreadyThere > 0) text += u" That had been done for %1."_s.arg(counted(alreadyThere, u"other"_s));
    if (!empty.isEmpty()) text += u" %1 %2: %3."_s.arg(emptyWords, counted(empty.size(), u"video"_s), someOf(empty));
    if (!problems.isEmpty()) text += u" %1 could not be done."_s.arg(counted(problems.size(), u"video"_s));
    return text;
}

QList<ChosenVideo> chooseVideos(const Catalog& catalog, const VideoChoice& choice, const QString& role) {
    QList<ChosenVideo> videos;
    for (const Clip* clip : selectClips(catalog, choice.where))
        for (const StreamInfo& stream : clip->streams) {
            if (stream.kind != videoKindName || stream.details.contains(supersededKey)) continue;
            const QString own = &stream == clip->stream(videoKindName) ? role : role + u'-' + stream.role;
            videos << ChosenVideo{clip, &stream, own, clip->streamIn(own)};
        }
    if (videos.isEmpty())
        refuse(choice.where.isEmpty() ? u"The project has no video."_s
                                      : u"No clip with a video matches %1."_s.arg(inQuotes(choice.where)));
    std::ranges::stable_partition(videos, [&](const ChosenVideo& one) { return one.clip->id == choice.first; });
    return videos;
}

MadeStreams makeStreams(const Project& project, const VideoChoice& choice, const StreamMaker& maker, JobContext& job) {
    const Catalog catalog = loadCatalog(project);
    QList<ChosenVideo> videos = chooseVideos(catalog, choice, maker.role);
    MadeStreams result;
    result.alreadyThere = videos.removeIf([&](const ChosenVideo& one) {
        return !choice.again && one.earlier != nullptr && !one.earlier->madeFrom().isEmpty();
    });
    if (videos.isEmpty()) return result;
    if (maker.prepare) maker.prepare(videos.size());

    qint64 total = 0;
    for (const ChosenVideo& one : std::as_const(videos))
        total += one.video->details[u"frames"].toInteger();
    std::mutex mutex;
    parallelFor(videos.size(), [&](qsizetype index) {
        const ChosenVideo& chosen = videos.at(index);
        const FramesDone onFrames = [&](qint64 more) {
            job.stopIfCancelled();
            const std::scoped_lock lock(mutex);
            result.frames += more;
            job.report(
                {.stage = maker.stage,
                 .done = result.frames,
                 .total = total,
                 .detail =
                     u"%1 of %2"_s.arg(result.made + result.empty.size()).arg(counted(videos.size(), u"video"_s))});
        };
        auto recording = attempt([&] {
            if (const QString objection = objectionTo(chosen); !objection.isEmpty()) fail(objection);
            return maker.make(*project.openStream(*chosen.video)->shareAs<VideoStream>(), onFrames);
        });
        job.stopIfCancelled();
        const bool gave = recording && recording->has_value();
        if (gave) store(project.folder(), chosen, maker.role, std::move(*recording).value_or(Recording()));
        const std::scoped_lock lock(mutex);
        result.made += gave ? 1 : 0;
        if (!recording) result.problems << chosen.clip->id + u": "_s + recording.error().message;
        if (recording && !gave) result.empty << chosen.clip->id;
    });
    result.empty.sort();
    result.problems.sort();
    return result;
}

QJsonObject lastMadeAs(const Project& project, const QString& role) {
    QJsonObject details;
    project.database().forEach("SELECT details FROM streams WHERE format = ? AND details ->> 'made_from' IS NOT NULL "
                               "ORDER BY rowid DESC LIMIT 1",
                               {role}, [&](const auto& row) { details = row.json(0); });
    return details;
}

} // namespace kinelens
