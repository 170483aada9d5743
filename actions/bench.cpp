#include "actions/bench.h"

#include "actions/demo/synthetic_actions.h"
#include "actions/demo/synthetic_camera.h"
#include "actions/demo/synthetic_events.h"
#include "actions/import/import.h"
#include "actions/loaded_model.h"
#include "core/events/event_stream.h"
#include "core/files.h"
#include "core/skeleton/recorded_skeletons.h"
#include "models/engine_loader.h"
#include "models/training_settings.h"

#include <QElapsedTimer>
#include <QTemporaryDir>

namespace kinelens {
namespace {

constexpr qsizetype classCount = 60;

Recording syntheticClip(const QString& kind, qsizetype people, const QTemporaryDir& folder) {
    const Skeletons one = perform(SyntheticAction::Waving, 1, 1);
    if (kind == eventsKindName) return filmEvents(one, 0);
    if (kind != skeletonKindName) {
        writeFile(folder.filePath(u"clip.mp4"_s), filmVideo(one, 0));
        return readRecording(folder.filePath(u"clip.mp4"_s)).recording;
    }
    Skeletons all{.layout = one.layout, .people = people};
    std::vector<std::int64_t> times;
    for (qsizetype frame = 0; frame < one.frames(); ++frame) {
        times.push_back(frame * 1'000'000 / 30);
        for (qsizetype person = 0; person < people; ++person)
            for (const QVector3D point : one.pose(frame, 0))
                all.points.push_back(point + QVector3D(static_cast<float>(person), 0, 0));
    }
    return RecordedSkeletons{.skeletons = all, .times = Array({one.frames()}, times)}.toRecording();
}

Recipe recipeFor(const Model& model, const BenchRequest& request) {
    if (model.parts) refuse(u"%1 is made of other models. Time those."_s.arg(model.name));
    Recipe recipe{.model = model.name, .preset = request.preset, .input = model.inputs.first()};
    recipe.settings = model.preset(recipe.preset, recipe.input);
    if (recipe.settings.contains(u"weights")) recipe.settings[u"weights"] = u"random"_s;
    for (const auto& [name, text] : request.settings.asKeyValueRange())
        recipe.settings[name] = model.setting(name).parse(text);
    return recipe;
}

} // namespace

BenchResult bench(const BenchRequest& request, const Hardware& hardware, JobContext& job) {
    const Model& model = models().get(request.model);
    RunRecord record{.recipe = recipeFor(model, request), .classes = QList<ActionClass>(classCount)};
    const QJsonObject settings = record.recipe.settings;
    const QTemporaryDir folder;
    const Recording pair = syntheticClip(model.streamKind, 2, folder);
    const StreamInfo info{.kind = pair.kind, .details = pair.details};
    record.inputShape = model.measure({&info}, settings);
    loadEngine().setThreadCount(0);
    const LoadedModel loaded = LoadedModel::untrained(record, hardware);

    engine::TrainingPlan plan = planFrom(settings);
    BenchResult result{.settings = settings, .parameters = loaded.network->parameterCount()};
    if (pair.kind == skeletonKindName) result.pairs = qRound(request.pairs * static_cast<double>(plan.batchSize));
    std::vector<Showing> showings;
    for (const auto& [people, count] : {std::pair(2, result.pairs), std::pair(1, plan.batchSize - result.pairs)}) {
        const auto stream = openStream(syntheticClip(model.streamKind, people, folder));
        const auto sample = loaded.pipeline->prepareFor(*loaded.network, *stream, job);
        for (qint64 index = 0; index < count; ++index) {
            plan.labels.push_back(std::ssize(showings) % classCount);
            showings.push_back({sample, showings.size()});
        }
    }
    NamedArrays batch = loaded.pipeline->collate(showings);
    plan.batches = [&](std::span<const engine::Draw>) { return batch; };
    plan.mixedPrecision = !hardware.fullPrecision;
    plan.frozenGraphEpochs = 0;
    plan.schedule = {.epochs = request.steps + 1, .rate = 1e-6};

    // The first step, which takes the memory, does not count.
    const auto quickest = [&](const QString& stage, const std::function<void(int step)>& work) {
        double seconds = std::numeric_limits<double>::infinity();
        for (int step = 0; step <= request.steps; ++step) {
            job.report({.stage = stage, .done = step, .total = request.steps + 1});
            QElapsedTimer timer;
            timer.start();
            work(step);
            if (step > 0) seconds = std::min(seconds, std::chrono::duration<double>(timer.durationElapsed()).count());
        }
        return seconds;
    };
    result.inferenceSeconds =
        quickest(u"Inference"_s, [&](int) { loaded.network->infer(batch, false, stopWith(job)); });
    const auto trainer = loadEngine().createTrainer(*loaded.network, plan);
    result.trainingSeconds = quickest(u"Training"_s, [&](int step) { trainer->step(step, stopWith(job)); });
    return result;
}

} // namespace kinelens
