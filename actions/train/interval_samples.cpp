#include "actions/train/interval_samples.h"

#include "actions/nobody.h"
#include "core/pieces.h"
#include "models/model.h"

namespace kinelens {
namespace {

/// The last fifth of the intervals tests. What reaches across the cut takes no part.
ChosenSplit splitInTime(const QList<Clip>& labelled, const QList<Clip>& all) {
    const qint64 cutUs = labelled.at(4 * labelled.size() / 5).piece.value_or(Piece()).beginUs;
    ChosenSplit chosen{
        .split = {.name = u"in time"_s},
        .notes = {
            u"There is one take, so its last fifth of intervals is held out. The accuracy does not speak for new recordings."_s}};
    for (const Clip& clip : all)
        if (const Piece piece = clip.piece.value_or(Piece()); piece.beginUs >= cutUs || piece.endUs <= cutUs)
            chosen.split.parts[clip.id] = piece.beginUs >= cutUs ? Part::Test : Part::Train;
    if (chosen.split.parts.value(labelled.first().id, Part::Test) == Part::Test)
        refuse(u"The take has too few intervals to train and test on."_s);
    return chosen;
}

/// A few hundred intervals are too few to learn where an action ends, so training gets more spans around them.
QList<Clip> moreToTrainOn(const Clip& take, const QList<Clip>& labelled, qsizetype intervalsInAll) {
    constexpr qsizetype enough = 1000, mostDraws = 3;
    QList<Clip> more;
    for (int draw = 1; draw <= std::min<qsizetype>(mostDraws, enough / intervalsInAll); ++draw)
        more << loosePieces(take, labelled, draw) << backgroundPieces(take, labelled, 2 * draw)
             << backgroundPieces(take, labelled, 2 * draw - 1);
    return more;
}

} // namespace

void chooseSamples(Recipe& recipe, const QList<const Clip*>& clips) {
    if (!recipe.samples.isEmpty() && recipe.samples != u"clips" && recipe.samples != intervalSamplesName)
        refuse(u"The samples are clips or intervals, not %1."_s.arg(inQuotes(recipe.samples)));
    QMap<QString, qint64> onTier;
    for (const Clip* clip : clips)
        for (const Interval& interval : clip->intervals)
            if (!interval.isProposal && !interval.isPoint() && !interval.label.isEmpty()) ++onTier[interval.tier];
    const bool hasLabels = std::ranges::any_of(clips, [](const Clip* clip) { return !clip->label.isEmpty(); });
    if (recipe.samples.isEmpty() && (!recipe.tier.isEmpty() || (!hasLabels && !onTier.isEmpty())))
        recipe.samples = intervalSamplesName;
    if (recipe.samples != intervalSamplesName) {
        recipe.samples.clear();
        if (!recipe.tier.isEmpty()) refuse(u"A tier goes with intervals as the samples."_s);
        return;
    }
    if (onTier.isEmpty()) refuse(u"None of these clips has a labelled interval."_s);
    if (recipe.tier.isEmpty()) recipe.tier = std::ranges::max_element(onTier).key();
    if (!onTier.contains(recipe.tier))
        refuse(u"No labelled interval is on the tier %1. Choose from: %2."_s.arg(inQuotes(recipe.tier),
                                                                                 someOf(onTier.keys(), 20)));
}

IntervalSamples intervalSamples(const Project& project, const Catalog& catalog, const QList<const Clip*>& takes,
                                const Recipe& recipe) {
    const auto lacksStream = [&](const Clip& piece) {
        const StreamInfo* stream = models().get(recipe.model).streamOf(piece, recipe.input);
        return stream == nullptr || showsNobody(project, *stream);
    };
    const bool inTime = takes.size() == 1 && recipe.split.isEmpty() && recipe.test.isEmpty() && !recipe.fold;
    ChosenSplit chosen = inTime ? ChosenSplit() : chooseSplit(project, catalog, takes, recipe);
    const QHash<QString, Part> ofTakes = std::exchange(chosen.split.parts, {});
    qsizetype intervals = 0, unseen = 0;
    for (const Clip* take : takes)
        intervals += std::ranges::count(take->intervals, recipe.tier, &Interval::tier);
    QList<Clip> pieces;
    for (const Clip* take : takes) {
        QList<Clip> labelled = labelledPieces(*take, recipe.tier);
        QList<Clip> seen = labelled;
        unseen += seen.removeIf(lacksStream);
        if (seen.isEmpty() || (!inTime && !ofTakes.contains(take->id))) continue;
        QList<Clip> own = backgroundPieces(*take, labelled);
        own.removeIf(lacksStream);
        own = seen + own;
        if (inTime) chosen = splitInTime(seen, own);
        for (const Clip& piece : std::as_const(own))
            if (!inTime) chosen.split.parts[piece.id] = ofTakes[take->id];
        qint64 learnsToUs = -1;
        for (const Clip& piece : std::as_const(own))
            if (chosen.split.parts.value(piece.id, Part::Test) == Part::Train)
                learnsToUs = inTime ? std::max(learnsToUs, piece.piece.value_or(Piece()).endUs) : take->endUs();
        for (const Clip& piece : learnsToUs < 0 ? QList<Clip>() : moreToTrainOn(*take, labelled, intervals))
            if (piece.piece.value_or(Piece()).endUs <= learnsToUs && !lacksStream(piece))
                chosen.split.parts[own.emplaceBack(piece).id] = Part::Train;
        pieces << own;
    }
    if (unseen > 0)
        chosen.notes << u"Left out %1 with nobody in view, or outside the recording."_s.arg(
            counted(unseen, u"interval"_s));
    return {catalog.with(pieces), chosen};
}

} // namespace kinelens
