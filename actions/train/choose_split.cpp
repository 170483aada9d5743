#include "actions/train/choose_split.h"

#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"

namespace kinelens {
namespace {

constexpr auto seededSplitName = "80-20"_L1;

qsizetype countIn(const Split& split, const QList<const Clip*>& clips, Part part) {
    return std::ranges::count_if(clips, [&](const Clip* clip) {
        const auto found = split.parts.constFind(clip->id);
        return found != split.parts.cend() && *found == part;
    });
}

ChosenSplit byQuery(const Catalog& catalog, const QList<const Clip*>& clips, const QString& test) {
    ChosenSplit chosen;
    for (const Clip* clip : clips)
        chosen.split.parts.insert(clip->id, Part::Train);
    for (const Clip* clip : selectClips(catalog, test))
        chosen.split.parts.insert(clip->id, Part::Test);
    return chosen;
}

ChosenSplit seeded(const QList<Split>& stored, const QList<const Clip*>& clips) {
    const auto earlier = std::ranges::find(stored, seededSplitName, &Split::name);
    ChosenSplit chosen{.split = earlier != stored.end() ? *earlier : Split{.name = seededSplitName}};
    extendSeededSplit(chosen.split, clips);
    chosen.seeded = chosen.split;
    if (!hasSubjects(clips))
        chosen.notes << u"The clips do not name two subjects, so a fifth of each class is held out. The accuracy does "
                        u"not speak for new people."_s;
    return chosen;
}

ChosenSplit byName(const Project& project, const QList<const Clip*>& clips, const QString& name) {
    const QList<Split> stored = loadSplits(project);
    if (name == seededSplitName) return seeded(stored, clips);
    for (const Split& split : stored)
        if (split.name == name || split.name == u"split"_s + name) return {.split = split};
    const QStringList names = splitChoices(loadSplitNames(project));
    refuse(u"There is no split %1. Choose from: %2."_s.arg(inQuotes(name), names.join(u", ")));
}

ChosenSplit byDefault(const Project& project, const QList<const Clip*>& clips) {
    const QList<Split> stored = loadSplits(project);
    for (const Split& split : stored) {
        const qsizetype training = countIn(split, clips, Part::Train), test = countIn(split, clips, Part::Test);
        if (split.dataset.isEmpty() || training + test == 0) continue;
        if (training > 0 && test > 0) return {.split = split};
        ChosenSplit chosen = seeded(stored, clips);
        chosen.notes << u"The standard split %1 puts all of these clips on one side, so %2 is used."_s.arg(
            split.name, seededSplitName);
        return chosen;
    }
    return seeded(stored, clips);
}

/// The split's own test clips take no part, unless the folds are of all clips.
ChosenSplit folded(ChosenSplit chosen, QList<const Clip*> clips, Fold fold) {
    if (fold.ofAllClips)
        chosen = {};
    else
        clips.removeIf([&](const Clip* clip) { return chosen.split.parts.value(clip->id, Part::Test) == Part::Test; });
    chosen.split.parts = splitByFold(clips, fold).parts;
    return chosen;
}

void holdOutValidation(Split& split, const Catalog& catalog, const QList<const Clip*>& clips, const QString& query) {
    for (const Clip* clip : selectClips(catalog, query))
        if (split.parts.value(clip->id, Part::Test) == Part::Train) split.parts[clip->id] = Part::Validation;
    if (countIn(split, clips, Part::Validation) == 0)
        refuse(u"No training clip matches the validation query %1."_s.arg(inQuotes(query)));
}

} // namespace

QStringList splitChoices(QStringList stored) {
    if (!stored.contains(seededSplitName)) stored << seededSplitName;
    return stored;
}

ChosenSplit chooseSplit(const Project& project, const Catalog& catalog, const QList<const Clip*>& clips,
                        const Recipe& recipe) {
    if (!recipe.test.isEmpty() && !recipe.split.isEmpty()) refuse(u"Give a split or a test query, not both."_s);
    ChosenSplit chosen;
    if (!recipe.test.isEmpty())
        chosen = byQuery(catalog, clips, recipe.test);
    else
        chosen = recipe.split.isEmpty() ? byDefault(project, clips) : byName(project, clips, recipe.split);
    if (recipe.fold) chosen = folded(chosen, clips, *recipe.fold);
    if (!recipe.validation.isEmpty()) holdOutValidation(chosen.split, catalog, clips, recipe.validation);

    QString source = recipe.test.isEmpty() ? u"The split "_s + chosen.split.name : u"The test query"_s;
    if (recipe.fold) source = u"The "_s + recipe.fold->describe();
    for (const Part part : {Part::Train, Part::Test})
        if (countIn(chosen.split, clips, part) == 0)
            refuse(u"%1 leaves none of the %2 to %3 on. Choose the test clips with another split or query."_s.arg(
                source, counted(clips.size(), u"labelled clip"_s), nameOf(part)));
    const auto outside =
        std::ranges::count_if(clips, [&](const Clip* clip) { return !chosen.split.parts.contains(clip->id); });
    if (outside > 0 && !recipe.fold)
        chosen.notes << u"%1 does not cover %2, which are left out. The split %3 covers all."_s.arg(
            source, counted(outside, u"labelled clip"_s), seededSplitName);
    chosen.notes << describeLeaks(chosen.split, clips);
    return chosen;
}

} // namespace kinelens
