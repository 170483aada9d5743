#include "actions/train/train.h"

#include "actions/fuse.h"
#include "actions/step_job.h"
#include "actions/train/fine_tuning.h"
#include "actions/train/plan_run.h"
#include "actions/train/ranks.h"
#include "actions/train/training_loop.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"
#include "models/engine_loader.h"

namespace kinelens {
namespace {

std::optional<PartRecipe> firstStageOf(const RunRecord& record) {
    const Model& model = modelOf(record.recipe);
    return model.firstStage ? model.firstStage(record.recipe) : std::nullopt;
}

QString parentOf(const QString& name, const RunRecord& record) {
    const std::optional<PartRecipe> stage = firstStageOf(record);
    return stage ? partRunName(name, stage->name) : record.recipe.init;
}

/// `parent` is the run to start from, if there is one.
LoadedModel firstWeights(const Project& project, const RunRecord& record, const QString& parent, JobContext& job,
                         const Hardware& hardware) {
    loadEngine().setThreadCount(0);
    LoadedModel model = LoadedModel::untrained(record, hardware);
    if (parent.isEmpty())
        startFromPretrained(project, model, job);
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
    if (record.parts.isEmpty())
        return firstWeights(project, record, record.recipe.init, job, {.device = u"cpu"_s}).network->parameterCount();
    qint64 count = 0;
    for (const PartRecipe& part : models().get(record.recipe.model).parts(record.recipe))
        if (part.weight > 0)
            count += countParameters(project, partRunName(name, part.name), recordOf(part, name, record), job);
    return count;
}

/// What every rank does for a network: its epochs, and then its scores.
Scores trainAndScore(const Project& project, const Catalog& catalog, const StoredRun& run, const LoadedModel& model,
                     JobContext& job) {
    const Catalog samples = model.record.samplesIn(catalog);
    try {
        runEpochs(project, samples, run, model, job);
        const QList<const Clip*> own =
            shareOf(agreedOn(clipsToScore(project, samples, model), samples, model.hardware), model.hardware);
        return gatherScores(SampleSet(project, model, own, job).score(u"Scoring"_s), model.hardware);
    } catch (const engine::OutOfMemory&) {
        const qint64 batch = model.record.recipe.settings[u"batch"].toInteger(), atOnce = model.clipsAtOnce();
        fail(u"The device %1 ran out of memory with a batch size of %2, %3 at a time. Resume the run %4on another "
             u"device."_s.arg(model.hardware.chosenDevice(), QString::number(batch), counted(atOnce, u"clip"_s),
                              atOnce > 1 ? u"with fewer at a time (--at-once %1), or "_s.arg(atOnce / 2) : QString()));
    }
}

/// Takes a run and its parts to their end.
struct Training {
    const Project& project;
    const Catalog& catalog;
    const Hardware& hardware;

    void finish(StoredRun run, JobContext& job) const {
        const auto lock = run.lock();
        if (StoredRun::get(project, run.name()).state() == RunState::Finished) return; // another process was first
        run.setState(project, RunState::Training);
        try {
            const RunRecord record = run.record();
            record.parts.isEmpty() ? trainNetwork(run, record, job) : trainParts(run, record, job);
        } catch (...) {
            run.setState(project, RunState::Stopped);
            throw;
        }
        run.setState(project, RunState::Finished);
        run.removeCheckpoint();
    }

    /// Unless it is finished.
    void trainPart(const StoredRun& whole, const PartRecipe& part, JobContext& job) const {
        const QString name = partRunName(whole.name(), part.name);
        RunRecord record = recordOf(part, whole.name(), whole.record());
        const auto earlier = StoredRun::find(project, name);
        record.parameters = earlier ? earlier->record().parameters : countParameters(project, name, record, job);
        if (earlier && earlier->record().toJson() != record.toJson())
            fail(u"Another run has taken the name of its part %1."_s.arg(inQuotes(name)));
        if (!earlier || earlier->state() != RunState::Finished)
            finish(earlier ? *earlier : StoredRun::create(project, name, record), job);
    }

    void trainNetwork(const StoredRun& run, const RunRecord& record, JobContext& job) const {
        if (const std::optional<PartRecipe> stage = firstStageOf(record)) trainPart(run, *stage, job);
        const LoadedModel model = firstWeights(project, record, parentOf(run.name(), record), job, hardware);
        if (hardware.team != nullptr) agreeOnRun(*hardware.team, run.name());
        const Scores scores = trainAndScore(project, catalog, run, model, job);
        if (!std::ranges::all_of(scores.logits.values(), [](float logit) { return std::isfinite(logit); }))
            fail(u"The scores are not finite numbers. Train again with a lower rate."_s);
        run.saveWeights(model.network->weights());
        run.saveScores(scores);
    }

    void trainParts(const StoredRun& run, const RunRecord& whole, JobContext& job) const {
        const QList<PartRecipe> parts = modelOf(whole.recipe).parts(whole.recipe);
        StepJob step(job, parts.size());
        for (qsizetype index = 0; index < parts.size(); ++index) {
            step.begin(index, parts[index].name);
            trainPart(run, parts[index], step);
        }
        run.saveScores(sumScores(project, whole.parts));
    }
};

RunRecord prepare(const Project& project, const Catalog& catalog, const TrainRequest& request, JobContext& job) {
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
    return plan.record;
}

} // namespace

RunRecord prepareRun(const Project& project, const TrainRequest& request, JobContext& job) {
    return prepare(project, loadCatalog(project), request, job);
}

void train(const Project& project, const TrainRequest& request, JobContext& job, const Hardware& hardware) {
    job.report({.stage = u"Preparing"_s});
    const Catalog catalog = loadCatalog(project);
    std::optional<StoredRun> run = request.resume ? StoredRun::find(project, request.run) : std::nullopt;
    if (run) checkResumes(request, run->record().recipe);
    if (run && run->state() == RunState::Finished) {
        job.note(u"The run %1 is finished already."_s.arg(inQuotes(request.run)));
        return;
    }
    const std::string device = hardware.chosenDevice();
    if (!run) run = StoredRun::create(project, request.run, prepare(project, catalog, request, job));
    if (hardware.team != nullptr)
        job.note(u"Training on %1 ranks, of which this one has %2."_s.arg(hardware.team->size()).arg(device));
    else if (device != "cpu")
        job.note(u"Training on %1."_s.arg(device));
    Training{project, catalog, hardware}.finish(*run, job);
}

void helpToTrain(const Project& project, const Hardware& hardware) {
    JobContext silent;
    for (QString name = agreeOnRun(*hardware.team); !name.isEmpty(); name = agreeOnRun(*hardware.team)) {
        const StoredRun run = StoredRun::get(project, name);
        const RunRecord record = run.record();
        trainAndScore(project, loadCatalog(project), run,
                      firstWeights(project, record, parentOf(name, record), silent, hardware), silent);
    }
}

} // namespace kinelens
