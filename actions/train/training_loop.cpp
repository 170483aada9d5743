#include "actions/train/training_loop.h"

#include "actions/train/ranks.h"
#include "core/parallel.h"
#include "core/runs/evaluation.h"
#include "models/engine_loader.h"
#include "models/rows.h"
#include "models/training_settings.h"

#include <QElapsedTimer>

namespace kinelens {
namespace {

/// Checkpoints come at the end of each epoch, but no closer and no further apart than this. Large ones come seldom
/// enough to take a twentieth of the time.
constexpr qint64 closestCheckpointsMs = 1000;
constexpr qint64 furthestCheckpointsMs = 120'000;
constexpr int mostLoaders = 6;
constexpr std::string_view bestPrefix = "best.";

struct Labelled {
    QList<const Clip*> clips;
    std::vector<std::int64_t> labels;
};

Labelled samplesOf(const RunRecord& record, const Catalog& catalog, Part part) {
    Labelled labelled;
    for (const RunSample& sample : record.samples)
        if (sample.part == part) {
            labelled.clips << &catalog.clip(sample.clip);
            labelled.labels.push_back(sample.label);
        }
    return labelled;
}

/// All that a checkpoint holds beside the trainer's state.
struct Position {
    qint64 step = 0;
    engine::StepResult epochSoFar; ///< Sums.
    double epochSeconds = 0;
    Curves curves;

    QJsonObject toJson() const {
        return {{u"step"_s, step},
                {u"epoch_so_far"_s, QJsonArray{epochSoFar.loss, epochSoFar.featureLoss, qint64{epochSoFar.samples},
                                               qint64{epochSoFar.correct}, epochSeconds}},
                {u"curves"_s, kinelens::toJson(curves)}};
    }

    static Position fromJson(const QJsonObject& json) {
        const QJsonValue sums = json[u"epoch_so_far"];
        return {.step = json[u"step"].toInteger(),
                .epochSoFar = {.loss = sums[0].toDouble(),
                               .featureLoss = sums[1].toDouble(),
                               .samples = sums[2].toInteger(),
                               .correct = sums[3].toInteger()},
                .epochSeconds = sums[4].toDouble(),
                .curves = curvesFromJson(json[u"curves"].toArray())};
    }
};

class TrainingLoop {
public:
    TrainingLoop(const Project& project, const Catalog& catalog, const StoredRun& run, const LoadedModel& model,
                 JobContext& job)
        : run_(run), model_(model), job_(job), training_(samplesOf(model.record, catalog, Part::Train)),
          validation_(samplesOf(model.record, catalog, Part::Validation)),
          trainingSet_(project, model, training_.clips, job),
          validationSet_(project, model, shareOf(validation_.clips, model.hardware), job) {
        const Recipe& recipe = model.record.recipe;
        engine::TrainingPlan plan = planFrom(recipe.settings);
        epochs_ = plan.schedule.epochs;
        plan.seed = recipe.seed;
        plan.labels = training_.labels;
        plan.atOnce = model.clipsAtOnce();
        plan.team = model.hardware.team;
        plan.mixedPrecision = !model.hardware.fullPrecision;
        // On the CPU the network has every core already.
        if (model.hardware.chosenDevice() != "cpu") plan.loaders = std::clamp(threadCount() - 1, 1, mostLoaders);
        plan.batches = std::bind_front(&SampleSet::trainingBatch, &trainingSet_);
        if (!recipe.teacher.isEmpty()) {
            teacher_ = std::make_unique<LoadedModel>(
                LoadedModel::of(StoredRun::getFinished(project, recipe.teacher), model.hardware));
            teacherSet_ = std::make_unique<SampleSet>(project, *teacher_, training_.clips, job);
            plan.teacher = teacher_->network.get();
            plan.teacherBatches = std::bind_front(&TrainingLoop::teacherBatch, this);
        }
        trainer_ = loadEngine().createTrainer(*model.network, std::move(plan));
    }

    void run() {
        restore();
        trainingSet_.preload();
        if (teacherSet_) prepareTeacher();
        const qint64 steps = epochs_ * trainer_->stepsPerEpoch();
        QElapsedTimer sinceCheckpoint;
        sinceCheckpoint.start();
        qint64 savingMs = 0;
        reportProgress(steps);
        while (position_.step < steps) {
            job_.stopIfCancelled();
            takeStep();
            const bool epochIsOver = position_.step % trainer_->stepsPerEpoch() == 0;
            if (epochIsOver) finishEpoch();
            if (position_.step == steps ||
                sinceCheckpoint.hasExpired(
                    std::max(epochIsOver ? closestCheckpointsMs : furthestCheckpointsMs, 20 * savingMs))) {
                sinceCheckpoint.restart();
                saveCheckpoint();
                savingMs = sinceCheckpoint.restart();
            }
            reportProgress(steps);
        }
        if (!bestWeights_.empty()) model_.network->setWeights(bestWeights_);
    }

private:
    /// A teacher that would see the same in every epoch is asked once.
    void prepareTeacher() {
        teacherSet_->preload();
        if (teacherSet_->isNeverAugmented()) taught_ = teacherSet_->score(u"Asking the teacher"_s);
    }

    NamedArrays teacherBatch(std::span<const engine::Draw> draws) const {
        if (taught_.clips.isEmpty()) return teacherSet_->trainingBatch(draws);
        const std::vector<std::int64_t> rows(std::from_range, draws | std::views::transform(&engine::Draw::sample));
        return {{"logits", rowsOf(taught_.logits, rows)}, {"features", rowsOf(taught_.features, rows)}};
    }

    void takeStep() {
        QElapsedTimer timer;
        timer.start();
        const engine::StepResult result = trainer_->step(position_.step, stopWith(job_));
        engine::StepResult& sums = position_.epochSoFar;
        sums.loss += result.loss;
        sums.featureLoss += result.featureLoss;
        sums.samples += result.samples;
        sums.correct += result.correct;
        position_.epochSeconds += std::chrono::duration<double>(timer.durationElapsed()).count();
        ++position_.step;
    }

    void finishEpoch() {
        const engine::StepResult sums = std::exchange(position_.epochSoFar, {});
        const auto steps = static_cast<double>(trainer_->stepsPerEpoch());
        EpochFigures figures{.loss = sums.loss / steps,
                             .accuracy = Tally{.clips = sums.samples, .correct = sums.correct}.accuracy(),
                             .seconds = std::exchange(position_.epochSeconds, 0)};
        if (teacher_) figures.featureLoss = sums.featureLoss / steps;
        if (!validation_.clips.isEmpty()) {
            figures.validationAccuracy = validate();
            const auto beatsThis = [&](const EpochFigures& earlier) {
                return earlier.validationAccuracy > figures.validationAccuracy;
            };
            if (std::ranges::none_of(position_.curves, beatsThis)) bestWeights_ = model_.network->weights();
        }
        position_.curves << figures;
        saveCurves();
    }

    double validate() {
        const Scores scores = gatherScores(validationSet_.score({}), model_.hardware);
        Tally tally;
        for (qsizetype row = 0; row < scores.clips.size(); ++row) {
            const auto logits = scores.logits.row(row);
            tally.count(std::ranges::max_element(logits) - logits.begin() == validation_.labels[row]);
        }
        return tally.accuracy();
    }

    void saveCurves() const {
        if (model_.hardware.leads()) run_.saveCurves(position_.curves);
    }

    void saveCheckpoint() const {
        if (!model_.hardware.leads()) return;
        TensorFile checkpoint{.arrays = trainer_->state(), .metadata = position_.toJson()};
        for (const auto& [name, array] : bestWeights_)
            checkpoint.arrays[std::string(bestPrefix) + name] = array;
        run_.saveCheckpoint(checkpoint);
    }

    void restore() {
        const std::optional<TensorFile> checkpoint = run_.checkpoint();
        if (!checkpoint) return;
        trainer_->restore(checkpoint->arrays);
        position_ = Position::fromJson(checkpoint->metadata);
        for (const auto& [name, array] : checkpoint->arrays)
            if (name.starts_with(bestPrefix)) bestWeights_[name.substr(bestPrefix.size())] = array;
        saveCurves();
        job_.note(u"Resuming after %1."_s.arg(counted(position_.curves.size(), u"epoch"_s)));
    }

    void reportProgress(qint64 steps) const {
        QString detail = u"epoch %1 of %2"_s.arg(std::min(position_.curves.size() + 1, epochs_)).arg(epochs_);
        if (!position_.curves.isEmpty()) detail += u", loss %1"_s.arg(position_.curves.last().loss, 0, 'f', 3);
        job_.report({.stage = u"Training"_s, .done = position_.step, .total = steps, .detail = detail});
    }

    const StoredRun& run_;
    const LoadedModel& model_;
    JobContext& job_;
    Labelled training_;
    Labelled validation_;
    SampleSet trainingSet_;
    SampleSet validationSet_;
    std::unique_ptr<LoadedModel> teacher_;
    std::unique_ptr<SampleSet> teacherSet_;
    Scores taught_;
    std::unique_ptr<engine::Trainer> trainer_;
    qsizetype epochs_ = 0;
    Position position_;
    NamedArrays bestWeights_;
};

} // namespace

void runEpochs(const Project& project, const Catalog& catalog, const StoredRun& run, const LoadedModel& model,
               JobContext& job) {
    TrainingLoop(project, catalog, run, model, job).run();
}

} // namespace kinelens
