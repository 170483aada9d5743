#include "actions/annotations/find_intervals.h"

#include "actions/annotations/frame_clock.h"
#include "core/pieces.h"

namespace kinelens {
namespace {

constexpr double lengthRatio = 1.3;
constexpr qint64 stepsInWindow = 5;
constexpr double leastScore = 0.5;
/// How far a span's length may lie outside those that its class was trained on.
constexpr double lengthSlack = 1.3;

/// The surest span's neighbours of its class vote on its ends. Then all that it covers much of are dropped, and
/// those that still overlap meet halfway.
QList<Interval> surestOf(QList<Interval> spans) {
    std::ranges::stable_sort(spans, std::greater(), &Interval::score);
    QList<Interval> kept;
    const auto collide = [](const Interval& one, const Interval& other) {
        const qint64 shared = std::min(one.endUs, other.endUs) - std::max(one.beginUs, other.beginUs);
        return 10 * shared >
               (one.label == other.label ? 0 : 3) * std::min(one.endUs - one.beginUs, other.endUs - other.beginUs);
    };
    for (const Interval& span : std::as_const(spans)) {
        if (std::ranges::any_of(kept, std::bind_front(collide, std::cref(span)))) continue;
        double begin = 0, end = 0, total = 0;
        for (const Interval& voter : std::as_const(spans))
            if (overlapOf(voter, span) >= 0.4 && voter.label == span.label) {
                const double weight = voter.score.value_or(0);
                begin += weight * static_cast<double>(voter.beginUs);
                end += weight * static_cast<double>(voter.endUs);
                total += weight;
            }
        Interval& found = kept.emplaceBack(span);
        found.beginUs = qRound64(begin / total);
        found.endUs = qRound64(end / total);
    }
    std::ranges::sort(kept, {}, &Interval::beginUs);
    for (qsizetype index = 1; index < kept.size(); ++index)
        if (Interval& before = kept[index - 1], &after = kept[index];
            after.beginUs < before.endUs && before.endUs < after.endUs)
            before.endUs = after.beginUs = (before.endUs + after.beginUs) / 2;
    return kept;
}

} // namespace

IntervalFinder::IntervalFinder(const Project& project, const StoredRun& run, const Catalog& catalog,
                               const Hardware& hardware)
    : project_(project), ensemble_(project, run, hardware),
      like_{.tier = usualTier, .model = run.name(), .isProposal = true} {
    const RunRecord record = run.record();
    if (!record.recipe.tier.isEmpty()) like_.tier = record.recipe.tier;
    qint64 shortest = std::numeric_limits<qint64>::max(), longest = 0;
    for (const RunSample& sample : record.samples) {
        if (sample.part != Part::Train || !sample.piece || sample.piece->interval.isEmpty()) continue;
        const qint64 length = sample.piece->endUs - sample.piece->beginUs;
        auto& [least, most] =
            *reach_.tryInsert(catalog.classOf(record.classes.at(sample.label).id).id, {length, length}).iterator;
        shortest = std::min(shortest, least = std::min(least, length));
        longest = std::max(longest, most = std::max(most, length));
        byPerson_ = byPerson_ || sample.piece->person.toInt() > 0;
    }
    constexpr qsizetype mostLengths = 16;
    for (qint64 length = longest; lengthsUs_.size() < mostLengths && length >= shortest && length >= stepsInWindow;
         length = qRound64(static_cast<double>(length) / lengthRatio))
        lengthsUs_ << length;
}

QList<Interval> IntervalFinder::find(const Clip& clip, const JobContext& job) const {
    int people = 0;
    for (const StreamInfo& stream : clip.streams)
        people = std::max(people, stream.details[u"people"].toInt());
    if (!byPerson_ || people == 0) return findFor(clip, {}, job);
    QList<Interval> all;
    for (int person = 1; person <= people; ++person)
        all << findFor(clip, QString::number(person), job);
    std::ranges::sort(all, {}, &Interval::beginUs);
    return all;
}

QList<Interval> IntervalFinder::findFor(const Clip& clip, const QString& person, const JobContext& job) const {
    const FrameClock clock(project_, clip);
    const qint64 endUs = clock.timeOf(clock.frames());
    QList<Piece> windows;
    for (const qint64 lengthUs : lengthsUs_)
        for (qint64 beginUs = 0; beginUs == 0 || beginUs + lengthUs - lengthUs / stepsInWindow < endUs;
             beginUs += lengthUs / stepsInWindow)
            windows << Piece{clip.id, {}, beginUs, std::min(endUs, beginUs + lengthUs), person};
    const QList<Guess> guesses = ensemble_.classify(project_, clip, windows, job);

    QList<Interval> spans;
    for (qsizetype index = 0; index < windows.size(); ++index) {
        const auto& [actionClass, probability] = guesses[index];
        const auto [least, most] = reach_.value(actionClass.id);
        const auto length = static_cast<double>(windows[index].endUs - windows[index].beginUs);
        if (probability < leastScore || length * lengthSlack < static_cast<double>(least) ||
            length > lengthSlack * static_cast<double>(most))
            continue;
        Interval& span = spans.emplaceBack(like_);
        std::tie(span.beginUs, span.endUs, span.person) =
            std::tie(windows[index].beginUs, windows[index].endUs, person);
        span.label = actionClass.id;
        span.score = std::round(1000.0 * probability) / 1000;
    }
    spans = surestOf(std::move(spans));
    for (Interval& span : spans) {
        const qint64 first = clock.frameNear(span.beginUs);
        span.beginUs = clock.timeOf(first);
        span.endUs = clock.timeOf(std::max(first + 1, clock.frameNear(span.endUs)));
    }
    return spans;
}

} // namespace kinelens
