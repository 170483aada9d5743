#include "actions/train/plan_run.h"

#include "actions/loaded_model.h"
#include "actions/nobody.h"
#include "actions/train/interval_samples.h"
#include "core/base/random.h"
#include "core/change.h"
#include "core/events/event_stream.h"
#include "core/pieces.h"
#include "core/query/clip_fields.h"
#include "core/store/run_store.h"
#include "core/video/video_stream.h"
#include "models/model.h"

#include <QSet>

namespace kinelens {
namespace {

QString orElse(const QString& given, const QString& fallback) {
    return given.isEmpty() ? fallback : given;
}

Recipe recipeFor(const TrainRequest& request, const std::optional<RunRecord>& parent) {
    if (request.model.isEmpty()) refuse(u"Name a model: %1."_s.arg(models().names().join(u", ")));
    const Model& model = models().get(request.model);
    Recipe recipe{.model = model.name,
                  .preset = orElse(request.preset, presetNames().first()),
                  .input = orElse(request.input, parent ? parent->recipe.input : model.inputs.first()),
                  .seed = request.seed.value_or(0),
                  .where = request.where.trimmed(),
                  .split = request.split,
                  .test = request.test.trimmed(),
                  .validation = request.validation.trimmed(),
                  .teacher = request.teacher,
                  .init = request.init,
                  .samples = request.samples,
                  .tier = request.tier,
                  .fold = request.fold};
    if (model.parts && !(request.teacher + request.init).isEmpty())
        refuse(u"%1 trains its own teachers from the start, so it takes no other run."_s.arg(model.name));
    if (parent && parent->recipe.model != model.name)
        refuse(u"%1 cannot start from %2, which is an %3 run."_s.arg(model.name, inQuotes(request.init),
                                                                     parent->recipe.model));
    if (!model.inputs.contains(recipe.input))
        refuse(u"%1 has no input %2. Choose from: %3."_s.arg(model.name, inQuotes(recipe.input),
                                                             model.inputs.join(u", ")));

    recipe.settings = model.preset(recipe.preset, recipe.input);
    for (const Setting& setting : model.settings())
        if (parent && setting.inherited) recipe.settings[setting.name] = parent->recipe.settings[setting.name];
    for (const auto& [name, text] : request.settings.asKeyValueRange())
        recipe.settings[name] = model.setting(name).parse(text);
    if (parent && recipe.settings.value(u"weights") != parent->recipe.settings.value(u"weights"))
        refuse(u"A run starts from another run or from the setting weights, not from both."_s);
    return recipe;
}

/// Where a stream that clips lack can be made of their videos.
QString remedyFor(const Model& model, const QList<const Clip*>& lacking) {
    if (std::ranges::none_of(lacking, [](const Clip* clip) { return clip->stream(videoKindName) != nullptr; }))
        return {};
    return model.streamKind == eventsKindName ? u" Events can be simulated from videos (simulate-events)."_s
                                              : u" Skeletons can be found in videos (pose)."_s;
}

QList<const Clip*> trainableClips(const Project& project, const Catalog& catalog, RunRecord& record) {
    Recipe& recipe = record.recipe;
    const Model& model = models().get(recipe.model);
    const QString noun = model.needs(recipe.input);
    QList<const Clip*> clips = selectClips(catalog, recipe.where);
    const auto lacks = [&](const Clip* clip) {
        const StreamInfo* stream = model.streamOf(*clip, recipe.input);
        return stream == nullptr || showsNobody(project, *stream);
    };
    const QList<const Clip*> lacking = clips | std::views::filter(lacks) | std::ranges::to<QList>();
    clips.removeIf(lacks);
    if (!clips.isEmpty()) chooseSamples(recipe, clips);
    clips.removeIf([&](const Clip* clip) {
        return recipe.samples.isEmpty() ? clip->label.isEmpty() : labelledPieces(*clip, recipe.tier).isEmpty();
    });
    if (clips.isEmpty())
        refuse((recipe.where.isEmpty() ? u"The project has no labelled clip with %1."_s.arg(noun)
                                       : u"No labelled clip with %1 matches %2."_s.arg(noun, inQuotes(recipe.where))) +
               remedyFor(model, lacking));
    QStringList left;
    for (const Clip* clip : lacking)
        if (!clip->label.isEmpty()) left << clip->id;
    if (!left.isEmpty())
        record.notes << u"Left out %1 without %2, which the accuracy does not count: %3."_s.arg(
            counted(left.size(), u"labelled clip"_s), noun, someOf(left));
    return clips;
}

/// Returns a note on them, if there are any. With no others it throws.
QStringList leaveOutMissing(const Project& project, QList<const Clip*>& clips, const Recipe& recipe) {
    const auto storedOf = [&](const Clip* clip) {
        return project.storedStream(*models().get(recipe.model).streamOf(*clip, recipe.input));
    };
    const Clip* first = clips.first();
    QStringList missing;
    clips.removeIf([&](const Clip* clip) {
        const bool isMissing = !storedOf(clip).fileIsThere();
        if (isMissing) missing << clip->id;
        return isMissing;
    });
    if (clips.isEmpty()) storedOf(first).existingFile();
    if (missing.isEmpty()) return {};
    return {u"Left out %1 whose file is missing or has changed: %2."_s.arg(counted(missing.size(), u"clip"_s),
                                                                           someOf(missing))};
}

/// The draw follows the seed, and a larger share holds the clips of a smaller one.
void keepTrainingShare(QList<const Clip*>& clips, const Split& split, const Recipe& recipe) {
    QMap<QString, std::vector<const Clip*>> byClass;
    for (const Clip* clip : std::as_const(clips))
        if (split.parts.value(clip->id) == Part::Train) byClass[clip->label].push_back(clip);
    QSet<const Clip*> left;
    for (std::vector<const Clip*>& members : byClass) {
        Random{static_cast<std::uint64_t>(recipe.seed)}.shuffle(members);
        const int kept =
            std::max(1, qRound(recipe.settings[u"train_share"].toDouble() * static_cast<double>(members.size())));
        left.unite({members.begin() + kept, members.end()});
    }
    clips.removeIf([&](const Clip* clip) { return left.contains(clip); });
}

/// The classes that the clips have. A run on the whole project also gets its data sets' whole class lists, so that its
/// network is the published one.
void addSamples(RunRecord& record, const Catalog& catalog, const QList<const Clip*>& clips, const Split& split) {
    QSet<QString> used;
    QSet<QString> trained;
    for (const Clip* clip : clips) {
        used << clip->label;
        if (split.parts.value(clip->id) == Part::Train) trained << clip->label;
    }
    if (used.size() < 2) refuse(u"The clips are all of one class, and training needs two."_s);

    QHash<QString, qsizetype> indexOf;
    QStringList untrained;
    for (const ActionClass& entry : catalog.classes()) {
        if (!used.contains(entry.id) && (entry.dataset.isEmpty() || !record.recipe.where.isEmpty())) continue;
        if (used.contains(entry.id) && !trained.contains(entry.id)) untrained << entry.name;
        indexOf.insert(entry.id, record.classes.size());
        record.classes << entry;
    }
    if (!untrained.isEmpty()) record.notes << u"No training clip shows these classes: %1."_s.arg(someOf(untrained));
    for (const Clip* clip : clips)
        record.samples << RunSample{.clip = clip->id,
                                    .part = split.parts.value(clip->id),
                                    .label = indexOf.value(clip->label),
                                    .piece = clip->piece};
}

/// A run passes on what it learned, so neither it nor its own parents may have trained on the test clips.
void checkUnseen(const Project& project, const RunRecord& record) {
    QMultiHash<QString, const RunSample*> tested;
    for (const RunSample& sample : record.samples)
        if (sample.part == Part::Test) tested.insert(sample.wholeClip(), &sample);
    const auto isTested = [&](const RunSample& sample) {
        return std::ranges::any_of(tested.values(sample.wholeClip()), [&](const RunSample* test) {
            return !sample.piece || !test->piece || overlapOf(*sample.piece, *test->piece) > 0;
        });
    };
    QStringList ancestors{record.recipe.teacher, record.recipe.init};
    for (qsizetype index = 0; index < ancestors.size(); ++index) {
        const QString name = ancestors[index];
        if (name.isEmpty() || ancestors.indexOf(name) < index) continue;
        const RunRecord ancestor = StoredRun::getFinished(project, name).record();
        QStringList seen;
        for (const RunSample& sample : ancestor.samples)
            if (sample.part != Part::Test && isTested(sample)) seen << sample.clip;
        if (!seen.isEmpty())
            refuse(
                u"The run %1 learned from %2 of this one (%3), which would flatter the accuracy. Use its split."_s.arg(
                    inQuotes(name), counted(seen.size(), u"test clip"_s), someOf(seen, 3)));
        ancestors << ancestor.recipe.teacher << ancestor.recipe.init;
    }
}

/// A schedule of steps becomes one of epochs. One of epochs is lengthened for a small set, which would have too few
/// steps.
void fitSchedule(RunRecord& record) {
    constexpr qint64 mostTimesAsLong = 4;
    QJsonObject& settings = record.recipe.settings;
    const qint64 clips = std::ranges::count(record.samples, Part::Train, &RunSample::part);
    const qint64 stepsPerEpoch = std::max<qint64>(1, clips / settings.value(u"batch").toInteger());
    const qint64 epochs = settings.value(u"epochs").toInteger();
    const auto inEpochs = [&](qint64 steps) {
        return std::max<qint64>(1, (steps + stepsPerEpoch / 2) / stepsPerEpoch);
    };
    if (const qint64 steps = settings.value(u"steps").toInteger(); steps > 0) {
        settings[u"epochs"] = inEpochs(steps);
        QJsonArray drops;
        for (qint64 every = settings.value(u"drop_steps").toInteger(), at = every; every > 0 && at < steps; at += every)
            drops << inEpochs(at);
        if (!drops.isEmpty()) settings[u"drops"] = drops;
    } else if (settings.value(u"drops").toArray().isEmpty())
        settings[u"epochs"] =
            std::clamp(settings.value(u"least_steps").toInteger() / stepsPerEpoch, epochs, mostTimesAsLong * epochs);
}

void checkTakes(const QString& runName, const RunRecord& run, const QList<const Clip*>& clips) {
    const Model& model = modelOf(run.recipe);
    const auto pipeline = model.makePipeline(run.recipe, run.inputShape);
    for (const Clip* clip : clips) {
        const StreamInfo* stream = model.streamOf(*clip, run.recipe.input);
        const QString objection = stream != nullptr ? pipeline->objection(stream->details)
                                                    : u"It lacks %1."_s.arg(model.needs(run.recipe.input));
        if (!objection.isEmpty())
            refuse(u"The run %1 cannot take the clip %2. %3"_s.arg(inQuotes(runName), inQuotes(clip->id), objection));
    }
}

void checkTeacher(const Project& project, const RunRecord& record, const QList<const Clip*>& clips) {
    const QString& name = record.recipe.teacher;
    const RunRecord teacher = StoredRun::getFinished(project, name).record();
    if (!teacher.parts.isEmpty())
        refuse(
            u"The run %1 is a fusion, which has no features to teach. Choose one of its parts."_s.arg(inQuotes(name)));
    if (teacher.holdsOnlyScores())
        refuse(u"The run %1 holds only scores, and no network to teach."_s.arg(inQuotes(name)));
    if (record.recipe.settings[u"soft_targets"].toDouble() > 0 &&
        !std::ranges::equal(teacher.classes, record.classes, {}, &ActionClass::id, &ActionClass::id))
        refuse(u"Soft targets need a teacher with the same classes, and %1 has others."_s.arg(inQuotes(name)));
    checkTakes(name, teacher, clips);
}

void planParts(const Project& project, const QString& name, RunRecord& record) {
    const Model& model = models().get(record.recipe.model);
    QList<PartRecipe> parts = model.parts ? model.parts(record.recipe) : QList<PartRecipe>();
    if (const auto stage = model.firstStage ? model.firstStage(record.recipe) : std::nullopt) parts << *stage;
    for (const PartRecipe& part : std::as_const(parts)) {
        const QString run = partRunName(name, part.name);
        if (StoredRun::find(project, run))
            refuse(u"There is already a run named %1. Choose another name."_s.arg(inQuotes(run)));
        if (part.weight > 0) record.parts << RunPart{.run = run, .weight = part.weight};
    }
}

} // namespace

QString RunPlan::summary() const {
    const auto count = [&](Part part) { return std::ranges::count(record.samples, part, &RunSample::part); };
    const QString noun = record.isOfIntervals() ? u" span"_s : u" clip"_s;
    QString text = counted(count(Part::Train), u"training"_s + noun);
    if (count(Part::Validation) > 0) text += u", "_s + counted(count(Part::Validation), u"validation"_s + noun);
    QString source =
        record.recipe.test.isEmpty() ? u"split "_s + record.recipe.split : u"testing on "_s + record.recipe.test;
    if (record.recipe.fold) source = record.recipe.fold->describe();
    return u"%1 and %2 in %3 (%4)"_s.arg(text, counted(count(Part::Test), u"test"_s + noun),
                                         counted(record.classes.size(), u"class"_s, u"classes"_s), source);
}

RunPlan planRun(const Project& project, const Catalog& catalog, const TrainRequest& request) {
    if (request.run.trimmed().isEmpty()) refuse(u"The run needs a name."_s);
    if (const auto taken = StoredRun::find(project, request.run))
        refuse(u"There is already a run named %1. Choose another name%2."_s.arg(
            inQuotes(request.run), taken->state() == RunState::Stopped ? u", or resume it"_s : QString()));
    std::optional<RunRecord> parent;
    if (!request.init.isEmpty()) parent = StoredRun::getFinished(project, request.init).record();

    RunRecord record{.recipe = recipeFor(request, parent)};
    QList<const Clip*> clips = trainableClips(project, catalog, record);
    record.notes << leaveOutMissing(project, clips, record.recipe);
    auto [samples, chosen] = record.isOfIntervals()
                                 ? intervalSamples(project, catalog, clips, record.recipe)
                                 : IntervalSamples{catalog, chooseSplit(project, catalog, clips, record.recipe)};
    if (record.isOfIntervals()) {
        samples.apply(changeTo(backgroundClass));
        clips = selectClips(samples, {});
    }
    clips.removeIf([&](const Clip* clip) { return !chosen.split.parts.contains(clip->id); });
    keepTrainingShare(clips, chosen.split, record.recipe);
    record.recipe.split = chosen.split.name;
    record.notes << chosen.notes;
    addSamples(record, samples, clips, chosen.split);
    if (!request.settings.contains(u"epochs"_s)) fitSchedule(record);

    const Model& model = models().get(record.recipe.model);
    QList<const StreamInfo*> streams;
    for (const Clip* clip : clips)
        streams << model.streamOf(*clip, record.recipe.input);
    record.inputShape = parent ? parent->inputShape : model.measure(streams, record.recipe.settings);
    checkTakes(orElse(request.init, request.run), record, clips);
    record.notes << inventionsFor(*model.makePipeline(record.recipe, record.inputShape), record.recipe, clips);
    if (!request.teacher.isEmpty()) checkTeacher(project, record, clips);
    planParts(project, request.run, record);
    if (record.recipe.settings.value(u"weights") == u"random"_s)
        record.notes << u"Its backbone started from random weights, not from pretrained ones."_s;
    checkUnseen(project, record);
    return {.record = record, .seededSplit = chosen.seeded};
}

void checkResumes(const TrainRequest& request, const Recipe& recipe) {
    const auto describe = [](const std::optional<Fold>& fold) { return fold ? fold->describe() : QString(); };
    const auto check = [&](const QString& what, const QString& asked, const QString& had) {
        if (!asked.isEmpty() && asked != had)
            refuse(u"The run %1 began with %2 %3, not %4. Resume it as it was, or start another."_s.arg(
                inQuotes(request.run), what, inQuotes(had), inQuotes(asked)));
    };
    check(u"the model"_s, request.model, recipe.model);
    check(u"the preset"_s, request.preset, recipe.preset);
    check(u"the input"_s, request.input, recipe.input);
    check(u"the clips"_s, request.where.trimmed(), recipe.where);
    check(u"the split"_s, request.split, recipe.split);
    check(u"the test query"_s, request.test.trimmed(), recipe.test);
    check(u"the validation query"_s, request.validation.trimmed(), recipe.validation);
    check(u"the fold"_s, describe(request.fold), describe(recipe.fold));
    check(u"the teacher"_s, request.teacher, recipe.teacher);
    check(u"the weights of"_s, request.init, recipe.init);
    check(u"the samples"_s, request.samples, orElse(recipe.samples, u"clips"_s));
    check(u"the tier"_s, request.tier, recipe.tier);
    check(u"the seed"_s, QString::number(request.seed.value_or(recipe.seed)), QString::number(recipe.seed));
    for (const auto& [name, text] : request.settings.asKeyValueRange())
        check(name, Setting::format(modelOf(recipe).setting(name).parse(text)), Setting::format(recipe.settings[name]));
}

} // namespace kinelens
