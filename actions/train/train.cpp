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

LoadedModel firstWeights(const Project& project, const RunRecord& record) {
    loadEngine().setThreadCount(0);
    LoadedModel model = LoadedModel::untrained(record);
    if (!record.recipe.init.isEmpty()) startFrom(StoredRun::getFinished(project, record.recipe.init), model);

    return model;
}

/// The run's own samples, and the other clips of its selection, such as the unlabelled ones. A fold never
/// looks at those.
QList<const Clip*> clipsToScore(const Catalog& catalog, const LoadedModel& model) {
    QSet<QString> wanted;
    for (const RunSample& sample : model.record.samples)
        wanted << sample.clip;
    for (const Clip* clip : selectClips(catalog, model.record.recipe.where))
        if (!model.record.recipe.fold && model.streamOf(*clip) != nullptr) wanted << clip->id;
    QList<const Clip*> clips;
    for (const Clip& clip : catalog.clips())
        if (wanted.contains(clip.id)) clips << &clip;
    return clips;
}

/// The record of each part, under its run's name. All share the whole's samples, whatever is relabelled meanwhile.
QList<std::pair<QString, RunRecord>> partRecords(const QString& name, const RunRecord& whole) {
    QList<std::pair<QString, RunRecord>> records;
    for (const PartRecipe& part : models().get(whole.recipe.model).parts(whole.recipe)) {
        RunRecord record = whole;
        record.parts.clear();
        record.recipe = part.recipe;
        if (!part.recipe.teacher.isEmpty()) record.recipe.teacher = partRunName(name, part.recipe.teacher);
        records.emplaceBack(partRunName(name, part.name), record);
    }
    return records;
}

qint64 countParameters(const Project& project, const QString& name, const RunRecord& record) {
    if (record.parts.isEmpty()) return firstWeights(project, record).network->parameterCount();
    qint64 count = 0;
    for (const auto& [run, part] : partRecords(name, record))
        if (std::ranges::contains(record.parts, run, &RunPart::run)) count += countParameters(project, run, part);
    return count;
}

void trainNetwork(const Project& project, const Catalog& catalog, const StoredRun& run, const RunRecord& record,
                  JobContext& job) {
    const LoadedModel model = firstWeights(project, record);
    runEpochs(project, catalog, run, model, job);
    const Scores scores = SampleSet(project, model, clipsToScore(catalog, model)).score(u"Scoring"_s, job);
    if (!std::ranges::all_of(scores.logits.values(), [](float logit) { return std::isfinite(logit); }))
        fail(u"The scores are not finite numbers. Train again with a lower rate."_s);
    run.saveWeights(model.network->weights());
    run.saveScores(scores);
}

void trainToTheEnd(const Project& project, const Catalog& catalog, StoredRun run, JobContext& job);

void trainParts(const Project& project, const Catalog& catalog, const StoredRun& run, const RunRecord& whole,
                JobContext& job) {
    auto parts = partRecords(run.name(), whole);
    StepJob step(job, parts.size());
    for (qsizetype index = 0; index < parts.size(); ++index) {
        auto& [name, record] = parts[index];
        record.parameters = countParameters(project, name, record);
        const auto earlier = StoredRun::find(project, name);
        if (earlier && earlier->record().toJson() != record.toJson())
            fail(u"Another run has taken the name of its part %1."_s.arg(inQuotes(name)));
        if (earlier && earlier->state() == RunState::Finished) continue;
        step.begin(index, name.section(u'/', -1));
        trainToTheEnd(project, catalog, earlier ? *earlier : StoredRun::create(project, name, record), step);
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
    plan.record.parameters = countParameters(project, request.run, plan.record);
    job.stopIfCancelled();
    job.note(u"%1 with %2, on %3."_s.arg(plan.record.recipe.model, counted(plan.record.parameters, u"parameter"_s),
                                         plan.summary()));
    for (const QString& note : std::as_const(plan.record.notes))
        job.note(note);
    if (plan.seededSplit) addToSplit(project, *plan.seededSplit);
    trainToTheEnd(project, catalog, StoredRun::create(project, request.run, plan.record), job);
}

} // namespace kinelens
