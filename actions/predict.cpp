#include "actions/predict.h"

#include "actions/import/import.h"
#include "actions/loaded_model.h"
#include "core/store/clip_store.h"
#include "models/engine_loader.h"

#include <QFileInfo>

namespace kinelens {
namespace {

LoadedModel loadForThreads(const StoredRun& run, int threads) {
    loadEngine().setThreadCount(threads);
    return LoadedModel::of(run);
}

Inspection runOn(const LoadedModel& model, const Stream& stream, bool explain, JobContext& job) {
    const std::array batch{Showing{.sample = model.pipeline->prepare(stream)}};
    const NamedArrays outputs = model.network->infer(model.pipeline->collate(batch), explain, stopWith(job));
    return {.guesses = topGuesses(arrayNamed(outputs, "logits").values(), model.record.classes),
            .explanation = explain ? model.pipeline->explain(*batch[0].sample, outputs) : Explanation()};
}

void scoreMissingClips(const Project& project, const Catalog& catalog, const StoredRun& run, JobContext& job) {
    Scores scores = run.scores(true);
    const QSet<QString> scored(scores.clips.begin(), scores.clips.end());
    QList<const Clip*> missing;
    for (const Clip& clip : catalog.clips())
        if (!scored.contains(clip.id)) missing << &clip;
    if (missing.isEmpty()) return;

    const LoadedModel model = loadForThreads(run, 0);
    const qsizetype unfit = missing.removeIf([&](const Clip* clip) { return model.streamOf(*clip) == nullptr; });
    if (unfit > 0) job.note(u"Left out %1 with no stream that the run takes."_s.arg(counted(unfit, u"clip"_s)));
    if (missing.isEmpty()) return;
    const Scores added = SampleSet(project, model, missing).score(u"Scoring"_s, job);
    scores.clips << added.clips;
    scores.logits.append(added.logits);
    scores.features.append(added.features);
    run.saveScores(scores);
    run.announceChange(project);
}

QList<Guess> guessesForFile(const LoadedModel& model, const QString& path, JobContext& job) {
    Recording recording = readRecording(path).recording;
    const QString objection = recording.kind == model.streamKind ? model.pipeline->objection(recording.details)
                                                                 : u"It holds no %1."_s.arg(model.streamKind);
    if (!objection.isEmpty()) fail(path + u": "_s + objection);
    return runOn(model, *openStream(std::move(recording)), false, job).guesses;
}

} // namespace

Predictions predictClips(const Project& project, const QString& runName, JobContext& job) {
    const StoredRun run = StoredRun::getFinished(project, runName);
    const Catalog catalog = loadCatalog(project);
    scoreMissingClips(project, catalog, run, job);
    const RunResults results(run.record(), run.scores());
    Predictions all;
    for (const Clip& clip : catalog.clips())
        if (const RunResults::Answer* answer = results.answer(clip.id))
            all.predictions << Prediction{.id = clip.id, .guesses = results.guesses(*answer)};
    return all;
}

Predictions predictFiles(const Project& project, const QString& runName, const QStringList& paths, JobContext& job) {
    const StoredRun run = StoredRun::getFinished(project, runName);
    Predictions all;
    QStringList files;
    for (const QString& path : paths) {
        if (!QFileInfo(path).isDir()) {
            files << path;
            continue;
        }
        const FoundFiles found = findFiles({.paths = {path}}, job);
        for (const FoundFile& file : found.files)
            files << file.path;
        for (const FileMessage& problem : found.problems)
            all.problems << problem.path + u": "_s + problem.text;
    }

    const LoadedModel model = loadForThreads(run, 0);
    for (qsizetype index = 0; index < files.size(); ++index) {
        const auto guesses = attempt([&] { return guessesForFile(model, files[index], job); });
        job.stopIfCancelled();
        if (guesses)
            all.predictions << Prediction{.id = files[index], .guesses = *guesses};
        else
            all.problems << guesses.error().message;
        job.report({.stage = u"Scoring"_s, .done = index + 1, .total = files.size()});
    }
    return all;
}

Inspection Inspector::inspect(const Project& project, const StoredRun& run, const Clip& clip, JobContext& job) {
    if (run_ != run) {
        // One thread is enough for one clip, and leaves the others to training.
        model_ = std::make_shared<LoadedModel>(loadForThreads(run, 1));
        run_ = run;
    }
    const StreamInfo* stream = model_->streamOf(clip);
    if (stream == nullptr) fail(u"This clip has no stream that the run takes."_s);
    Inspection inspection = runOn(*model_, *project.openStream(*stream), true, job);
    inspection.role = stream->role;
    return inspection;
}

} // namespace kinelens
