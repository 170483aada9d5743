#include "actions/findings/faults.h"
#include "actions/step_job.h"
#include "actions/train/train.h"
#include "core/store/run_store.h"
#include "models/model.h"

namespace kinelens {
namespace {

QString outOfFoldName(const QString& runName) {
    return partRunName(runName, u"out-of-fold"_s);
}

/// A network learns the classes first and the wrong labels later, so a short schedule tells them apart better.
qint64 epochsOfAFold(const RunRecord& whole) {
    constexpr qint64 fewestSteps = 500;
    const qint64 epochs = whole.recipe.settings[u"epochs"].toInteger();
    const qint64 clips = std::ranges::count(whole.samples, Part::Train, &RunSample::part);
    const qint64 enough = fewestSteps * whole.recipe.settings[u"batch"].toInteger(1) / std::max<qint64>(clips, 1);
    return std::min(epochs, std::max((epochs + 3) / 4, enough));
}

/// Without its teacher and its first weights, which have seen every training label.
TrainRequest requestLike(const RunRecord& whole) {
    const Recipe& recipe = whole.recipe;
    TrainRequest request{.model = recipe.model,
                         .preset = recipe.preset,
                         .input = recipe.input,
                         .where = recipe.where,
                         .split = recipe.test.isEmpty() ? recipe.split : QString(),
                         .test = recipe.test,
                         .seed = recipe.seed,
                         .resume = true};
    for (const Setting& setting : modelOf(recipe).settings())
        request.settings[setting.name] = Setting::format(recipe.settings[setting.name]);
    if (recipe.settings.contains(u"epochs") && request.settings.value(u"drops"_s).isEmpty())
        request.settings[u"epochs"_s] = QString::number(epochsOfAFold(whole));
    return request;
}

} // namespace

std::optional<RunResults> outOfFoldResults(const Project& project, const QString& runName, const Catalog& catalog) {
    const auto run = StoredRun::find(project, outOfFoldName(runName));
    if (!run || run->state() != RunState::Finished) return {};
    return RunResults(run->record(), run->scores(), catalog);
}

void crossCheck(const Project& project, const QString& runName, int folds, JobContext& job, const Hardware& hardware) {
    const RunRecord whole = StoredRun::getFinished(project, runName).record();
    if (StoredRun::find(project, outOfFoldName(runName))) {
        job.note(u"The run has been cross-checked before, and those scores are used."_s);
        return;
    }
    if (whole.recipe.preset.isEmpty() || whole.isOfIntervals() || whole.recipe.fold)
        refuse(
            u"A cross-check trains a run again, so it needs one that was trained here, on whole clips, and is no fold."_s);
    if (folds < 2 || folds > 100) refuse(u"A cross-check takes 2 to 100 folds."_s);
    RunRecord record{.recipe = {.model = scoresModelName, .input = u"out of fold"_s}, .classes = whole.classes};
    Scores all;
    std::vector<float> logits;
    StepJob step(job, folds);
    for (int index = 0; index < folds; ++index) {
        TrainRequest request = requestLike(whole);
        // By subject, an unusual person's right labels would all be doubted.
        request.fold = Fold{.index = index, .count = folds, .bySubject = false};
        request.run = partRunName(runName, u"fold-%1-of-%2"_s.arg(index + 1).arg(folds));
        step.begin(index, u"fold"_s);
        train(project, request, step, hardware);
        const StoredRun run = StoredRun::getFinished(project, request.run);
        const RunResults results(run.record(), run.scores(), {});
        for (const RunSample& sample : results.record().samples) {
            const RunResults::Answer* answer = results.answer(sample.clip);
            if (sample.part != Part::Test || answer == nullptr) continue;
            all.clips << sample.clip;
            record.samples << RunSample{sample.clip, Part::Test,
                                        record.indexOfClass(results.record().classes[sample.label].id)};
            for (const ActionClass& entry : whole.classes) { // labels may have changed since, and with them the classes
                const qsizetype column = results.record().indexOfClass(entry.id);
                logits.push_back(column < 0 ? -1e9F : results.scores().logits.row(answer->row)[column]);
            }
        }
    }
    all.logits = Array({all.clips.size(), whole.classes.size()}, std::move(logits));
    StoredRun::createFinished(project, outOfFoldName(runName), record, all);
}

} // namespace kinelens
