#include "actions/train/train.h"

#include "actions/train/fine_tuning.h"
#include "actions/train/plan_run.h"
#include "actions/train/training_loop.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"
#include "models/engine_loader.h"

namespace kinelens {
namespace {

LoadedModel firstWeights(const Project& project, const RunRecord& record) {
    loadEngine().setThreadCount(0);
    LoadedModel model = LoadedModel::untrained(record);
    if (!record.recipe.init.isEmpty()) startFrom(StoredRun::getFinished(project, record.recipe.init), model);
    model.record.parameters = model.network->parameterCount();
    return model;
}

/// The run's own samples, and the other clips of its selection, such as the unlabelled ones.
QList<const Clip*> clipsToScore(const Catalog& catalog, const LoadedModel& model) {
    QSet<QString> wanted;
    for (const RunSample& sample : model.record.samples)
        wanted << sample.clip;
    for (const Clip* clip : selectClips(catalog, model.record.recipe.where))
        if (model.streamOf(*clip) != nullptr) wanted << clip->id;
    QList<const Clip*> clips;
    for (const Clip& clip : catalog.clips())
        if (wanted.contains(clip.id)) clips << &clip;
    return clips;
}

void trainToTheEnd(const Project& project, const Catalog& catalog, StoredRun run, const LoadedModel& model,
                   JobContext& job) {
    const auto lock = run.lock();
    if (StoredRun::get(project, run.name()).state() == RunState::Finished) return; // another process was first
    run.setState(project, RunState::Training);
    try {
        runEpochs(project, catalog, run, model, job);
        const Scores scores = SampleSet(project, model, clipsToScore(catalog, model)).score(u"Scoring"_s, job);
        if (!std::ranges::all_of(scores.logits.values(), [](float logit) { return std::isfinite(logit); }))
            fail(u"The scores are not finite numbers. Train again with a lower rate."_s);
        run.saveWeights(model.network->weights());
        run.saveScores(scores);
    } catch (...) {
        run.setState(project, RunState::Stopped);
        throw;
    }
    run.setState(project, RunState::Finished);
    run.removeCheckpoint();
}

} // namespace

void train(const Project& project, const TrainRequest& request, JobContext& job) {
    job.report({.stage = u"Preparing"_s});
    const Catalog catalog = loadCatalog(project);
    if (const auto earlier = request.resume ? StoredRun::find(project, request.run) : std::nullopt) {
        const RunRecord record = earlier->record();
        checkResumes(request, record.recipe);
        if (earlier->state() == RunState::Finished)
            job.note(u"The run %1 is finished already."_s.arg(inQuotes(request.run)));
        else
            trainToTheEnd(project, catalog, *earlier, firstWeights(project, record), job);
        return;
    }

    const RunPlan plan = planRun(project, catalog, request);
    const LoadedModel model = firstWeights(project, plan.record);
    job.stopIfCancelled();
    job.note(u"%1 with %2, on %3."_s.arg(plan.record.recipe.model, counted(model.record.parameters, u"parameter"_s),
                                         plan.summary()));
    for (const QString& note : plan.record.notes)
        job.note(note);
    if (plan.seededSplit) addToSplit(project, *plan.seededSplit);
    trainToTheEnd(project, catalog, StoredRun::create(project, request.run, model.record), model, job);
}

} // namespace kinelens
