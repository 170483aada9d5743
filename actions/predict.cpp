#include "actions/predict.h"

#include "actions/ensemble.h"
#include "actions/from_video/simulate_events.h"
#include "actions/fuse.h"
#include "core/events/event_stream.h"
#include "core/skeleton/recorded_skeletons.h"
#include "core/store/clip_store.h"
#include "models/engine_loader.h"

#include <QDir>

namespace kinelens {
namespace {

void scoreMissingClips(const Project& project, const Catalog& catalog, const StoredRun& run, JobContext& job,
                       const Hardware& hardware) {
    Scores scores = run.scores(true);
    const QSet<QString> scored(scores.clips.begin(), scores.clips.end());
    QList<const Clip*> missing;
    for (const Clip& clip : catalog.clips())
        if (!scored.contains(clip.id)) missing << &clip;
    if (missing.isEmpty() || run.model() == scoresModelName) return;

    if (const QList<RunPart> parts = run.record().parts; !parts.isEmpty()) {
        for (const RunPart& part : parts)
            scoreMissingClips(project, catalog, StoredRun::getFinished(project, part.run), job, hardware);
        run.saveScores(sumScores(project, parts));
        run.announceChange(project);
        return;
    }
    if (models().find(run.model()) == nullptr) {
        job.note(u"Left out %1 that it has not scored, since the plugin of its model is not here."_s.arg(
            counted(missing.size(), u"clip"_s)));
        return;
    }
    loadEngine().setThreadCount(0);
    const LoadedModel model = LoadedModel::of(run, hardware);
    const qsizetype unfit =
        missing.removeIf([&](const Clip* clip) { return model.streamOf(project, *clip) == nullptr; });
    if (unfit > 0)
        job.note(u"Left out %1 with no stream that the run takes, or whose video is missing. It needs %2."_s.arg(
            counted(unfit, u"clip"_s), model.model->needs(model.record.recipe.input)));
    if (missing.isEmpty()) return;
    for (const QString& text : inventionsFor(*model.pipeline, model.record.recipe, missing))
        job.note(text);
    const Scores added = SampleSet(project, model, missing, job).score(u"Scoring"_s);
    scores.clips << added.clips;
    scores.logits.append(added.logits);
    scores.features.append(added.features);
    run.saveScores(scores);
    run.announceChange(project);
}

class FileJudge {
public:
    FileJudge(const Project& project, const StoredRun& run, const Hardware& hardware, PoseOptions pose, JobContext& job)
        : project_(project), ensemble_(project, run, hardware), pose_(std::move(pose)), job_(job) {}

    /// Networks that cannot be had are no fault of any one file.
    void prepareFor(const QList<FoundFile>& files) {
        if (ensemble_.needs(skeletonKindName) &&
            std::ranges::any_of(files, [](const FoundFile& file) { return file.importer->kind == videoKindName; }))
            finder_ = std::make_unique<PoseFinder>(project_, pose_, 1, job_);
    }

    QList<Guess> guessesFor(const FoundFile& file) {
        Clip clip;
        QHash<QString, std::shared_ptr<const Stream>> streams;
        const auto add = [&](std::optional<Recording> recording, const QString& otherwise) {
            if (!recording) fail(otherwise);
            clip.streams << StreamInfo{.role = recording->kind, .kind = recording->kind, .details = recording->details};
            return streams[clip.streams.last().role] = openStream(std::move(*recording));
        };
        const auto video =
            add(file.read({.onRows = [&](qint64) { job_.stopIfCancelled(); }}), {})->shareAs<VideoStream>();
        qint64 done = 0;
        const FramesDone onFrames = [&](qint64 more) {
            job_.stopIfCancelled();
            job_.report({.stage = u"Reading "_s + QFileInfo(file.path).fileName(),
                         .done = done += more,
                         .total = std::ssize(video->frameTimes())});
        };
        if (video && finder_) add(finder_->find(*video, onFrames), u"Nobody was found in it."_s);
        if (const QJsonObject simulated =
                video && ensemble_.needs(eventsKindName) ? lastMadeAs(project_, simulatedRole) : QJsonObject();
            !simulated.isEmpty())
            add(SimulatedCamera::of(simulated).film(*video, onFrames),
                u"Nothing in it changes enough to make an event."_s);
        const Ensemble::Prepared prepared =
            ensemble_.prepare(clip, [&](const StreamInfo& info) { return streams.value(info.role); }, job_);
        for (const QString& text : ensemble_.inventionsFor(clip))
            if (!noted_.contains(text)) job_.note(noted_.emplaceBack(text));
        return ensemble_.runOn(prepared, false, job_).guesses.mid(0, 5);
    }

private:
    const Project& project_;
    Ensemble ensemble_;
    PoseOptions pose_;
    JobContext& job_;
    std::unique_ptr<PoseFinder> finder_;
    QStringList noted_;
};

} // namespace

Predictions predictClips(const Project& project, const QString& runName, JobContext& job, const Hardware& hardware) {
    const StoredRun run = StoredRun::getFinished(project, runName);
    if (run.record().isOfIntervals())
        refuse(u"The run %1 classifies intervals, not whole clips. Let it propose intervals instead."_s.arg(
            inQuotes(runName)));
    const Catalog catalog = loadCatalog(project);
    scoreMissingClips(project, catalog, run, job, hardware);
    const RunResults results(run.record(), run.scores(), catalog);
    Predictions all;
    for (const Clip& clip : catalog.clips())
        if (const RunResults::Answer* answer = results.answer(clip.id))
            all.predictions << Prediction{.id = clip.id, .guesses = results.guesses(*answer)};
    return all;
}

Predictions predictFiles(const Project& project, const QString& runName, const QStringList& paths,
                         const ReadOptions& options, JobContext& job, const Hardware& hardware,
                         const PoseOptions& pose) {
    const StoredRun run = StoredRun::getFinished(project, runName);
    Predictions all;
    QHash<QString, QString> asTyped;
    ImportRequest request{.options = options};
    for (const QString& path : paths) {
        asTyped.insert(QDir(path).absolutePath(), path);
        if (QFileInfo::exists(path))
            request.paths << path;
        else
            all.problems << path + u": There is no such file."_s;
    }
    const FoundFiles found = request.paths.isEmpty() ? FoundFiles() : findFiles(request, job);
    for (const FileMessage& problem : found.problems)
        all.problems << problem.path + u": "_s + problem.text;
    for (const QString& note : found.notes)
        job.note(note);

    loadEngine().setThreadCount(0);
    FileJudge judge(project, run, hardware, pose, job);
    judge.prepareFor(found.files);
    for (qsizetype index = 0; index < found.files.size(); ++index) {
        const FoundFile& file = found.files[index];
        const QString id = asTyped.value(file.path, file.path);
        const auto guesses = attempt([&] { return judge.guessesFor(file); });
        job.stopIfCancelled();
        if (guesses)
            all.predictions << Prediction{.id = id, .guesses = *guesses};
        else
            all.problems << id + u": "_s + guesses.error().message;
        job.report({.stage = u"Scoring"_s, .done = index + 1, .total = found.files.size()});
    }
    return all;
}

} // namespace kinelens
