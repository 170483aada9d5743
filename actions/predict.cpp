#include "actions/predict.h"

#include "actions/ensemble.h"
#include "actions/fuse.h"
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
        job.note(u"Left out %1 with no stream that the run takes, or whose video is missing."_s.arg(
            counted(unfit, u"clip"_s)));
    if (missing.isEmpty()) return;
    const Scores added = SampleSet(project, model, missing, job).score(u"Scoring"_s);
    scores.clips << added.clips;
    scores.logits.append(added.logits);
    scores.features.append(added.features);
    run.saveScores(scores);
    run.announceChange(project);
}

QList<Guess> guessesForFile(const Ensemble& ensemble, const FoundFile& file, JobContext& job) {
    Recording recording = file.read({.onRows = [&](qint64) { job.stopIfCancelled(); }});
    Ensemble::Input input{{.kind = recording.kind, .details = recording.details}};
    input.open = [stream = openStream(std::move(recording))] { return stream; };
    return ensemble.runOn(ensemble.prepare({input}, job), false, job).guesses.mid(0, 5);
}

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
                         const ReadOptions& options, JobContext& job, const Hardware& hardware) {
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
    const Ensemble ensemble(project, run, hardware);
    for (qsizetype index = 0; index < found.files.size(); ++index) {
        const FoundFile& file = found.files[index];
        const QString id = asTyped.value(file.path, file.path);
        const auto guesses = attempt([&] { return guessesForFile(ensemble, file, job); });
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
