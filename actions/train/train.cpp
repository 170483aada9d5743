#include "actions/train/train.h"

#include "actions/fuse.h"
#include "actions/step_job.h"
#include "actions/train/fine_tuning.h"
#include "actions/train/plan_run.h"
#include "actions/train/training_loop.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"
#include "models/engine_loader.h"

namespace kinelens {
namespace {

std::optional<PartRecipe> firstStageOf(const RunRecord& record) {
    const Model& model = models().get(record.recipe.model);
    return model.firstStage ? model.firstStage(record.recipe) : std::nullopt;
}

/// `parent` is the run to start from, if there is one.
LoadedModel firstWeights(const Project& project, const RunRecord& record, const QString& parent, JobContext& job) {
    loadEngine().setThreadCount(0);
    LoadedModel model = LoadedModel::untrained(record);
    if (parent.isEmpty())
        startFromPretrained(model, job);
    else
        startFrom(StoredRun::getFinished(project, parent), model);
    return model;
}

/// The run's own samples, and the other clips of its selection, such as the unlabelled ones. A fold never
/// looks at those.
QList<const Clip*> clipsToScore(const Project& project, const Catalog& catalog, const LoadedModel& model) {
    QSet<QString> wanted;
    for (const RunSample& sample : model.record.samples)
        wanted << sample.clip;
    for (const Clip* clip :
         model.record.isOfIntervals() ? QList<const Clip*>() : selectClips(catalog, model.record.recipe.where))
        if (!model.record.recipe.fold && model.streamOf(project, *clip) != nullptr) wanted << clip->id;
    QList<const Clip*> clips;
    for (const Clip& clip : catalog.clips())
        if (wanted.contains(clip.id)) clips << &clip;
    return clips;
}

/// All parts share the whole's samples, whatever is relabelled meanwhile.
RunRecord recordOf(const PartRecipe& part, const QString& wholeName, RunRecord whole) {
    whole.parts.clear();
    whole.recipe = part.recipe;
    if (!part.recipe.teacher.isEmpty()) whole.recipe.teacher = partRunName(wholeName, part.recipe.teacher);
    return whole;
}

/// It loads the first weights, so that a run whose weights cannot be had is never made.
qint64 countParameters(const Project& project, const QString& name, const RunRecord& record, JobContext& job) {
    if (record.parts.isEmpty()) return firstWeights(project, record, record.recipe.init, job).network->parameterCount();
    qint64 count = 0;
    for (const PartRecipe& part : models().get(record.recipe.model).parts(record.recipe))
        if (part.weight > 0)
            count += countParameters(project, partRunName(name, part.name), recordOf(part, name, record), job);
    return count;
}

void trainToTheEnd(const Project& project, const Catalog& catalog, StoredRun run, JobContext& job);

/// Unless it is finished. Returns its run's name.
QString trainPart(const Project& project, const Catalog& catalog, const StoredRun& whole, const PartRecipe& part,
                  JobContext& job) {
    const QString name = partRunName(whole.name(), part.name);
    RunRecord record = recordOf(part, whole.name(), whole.record());
    const auto earlier = StoredRun::find(project, name);
    record.parameters = earlier ? earlier->record().parameters : countParameters(project, name, record, job);
    if (earlier && earlier->record().toJson() != record.toJson())
        fail(u"Another run has taken the name of its part %1."_s.arg(inQuotes(name)));
    if (!earlier || earlier->state() != RunState::Finished)
        trainToTheEnd(project, catalog, earlier ? *earlier : StoredRun::create(project, name, record), job);
    return name;
}

void trainNetwork(const Project& project, const Catalog& catalog, const StoredRun& run, const RunRecord& record,
                  JobContext& job) {
    const std::optional<PartRecipe> stage = firstStageOf(record);
    const QString parent = stage ? trainPart(project, catalog, run, *stage, job) : record.recipe.init;
    const LoadedModel model = firstWeights(project, record, parent, job);
    const Catalog samples = record.samplesIn(catalog);
    runEpochs(project, samples, run, model, job);
    const Scores scores = SampleSet(project, model, clipsToScore(project, samples, model), job).score(u"Scoring"_s);
    if (!std::ranges::all_of(scores.logits.values(), [](float logit) { return std::isfinite(logit); }))
        fail(u"The scores are not finite numbers. Train again with a lower rate."_s);
    run.saveWeights(model.network->weights());
    run.saveScores(scores);
}

void trainParts(const Project& project, const Catalog& catalog, const StoredRun& run, const RunRecord& whole,
                JobContext& job) {
    const QList<PartRecipe> parts = models().get(whole.recipe.model).parts(whole.recipe);
    StepJob step(job, parts.size());
    for (qsizetype index = 0; index < parts.size(); ++index) {
        step.begin(index, parts[index].name);
        trainPart(project, catalog, run, parts[index], step);
    }
    run.saveScores(sumScores(project, whole.parts));
}

void trainToTheEnd(const Project& project, const Catalog& catalog, StoredRun run, JobContext& job) {
    const auto lock = run.lock();
    if (StoredRun::get(project, run.name()).state() == RunState::Finished) return; // another process was first
    run.setState(project, RunState::Training);
    try {
        const RunRecord record = run.record();
        (record.parts.isEmpty() ? trainNetwork : trainParts)(project, catalog, run, record, job);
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
        checkResumes(request, earlier->record().recipe);
        if (earlier->state() == RunState::Finished)
            job.note(u"The run %1 is finished already."_s.arg(inQuotes(request.run)));
        else
            trainToTheEnd(project, catalog, *earlier, job);
        return;
    }

    RunPlan plan = planRun(project, catalog, request);
    plan.record.parameters = countParameters(project, request.run, plan.record, job);
    job.stopIfCancelled();
    job.note(u"%1 with %2, on %3."_s.arg(plan.record.recipe.model, counted(plan.record.parameters, u"parameter"_s),
                                         plan.summary()));
    const QString source = models()
                               .get(plan.record.recipe.model)
                               .makePipeline(plan.record.recipe, plan.record.inputShape)
                               ->pretrainedSource();
    if (!source.isEmpty() && request.init.isEmpty()) job.note(u"The backbone starts from %1."_s.arg(source));
    for (const QString& note : std::as_const(plan.record.notes))
        job.note(note);
    if (plan.seededSplit) addToSplit(project, *plan.seededSplit);
    trainToTheEnd(project, catalog, StoredRun::create(project, request.run, plan.record), job);
}

} // namespace kinelens
