#include "widgets/annotate/marking.h"

#include "actions/annotations/interval_edits.h"

namespace kinelens {

Marking::Marking(Editor& editor) : editor_(editor), current_(editor.current()) {
    connect(&editor.project(), &OpenProject::labelsChanged, this, &Marking::layOut);
    connect(&current_, &CurrentClip::selectionChanged, this, &Marking::followSelection);
    connect(&current_, &CurrentClip::changed, this, &Marking::leaveClip);
    layOut();
}

bool Marking::canMark() const {
    return current_.isOpen() || (current_.clip() != nullptr && !current_.clip()->streams.isEmpty());
}

void Marking::leaveClip() {
    // The playhead is still that clip's.
    if (const auto beginUs = std::exchange(openedAt_, std::nullopt); beginUs && *beginUs < playhead().timeUs()) {
        const Interval interval{.tier = tier_.name,
                                .beginUs = *beginUs,
                                .endUs = playhead().edgeBeside(playhead().timeUs(), 1),
                                .id = newUuid(),
                                .person = tier_.person};
        editor_.perform(u"marking an interval"_s, std::bind_back(markChanges, openedIn_, interval, QString()));
        Q_EMIT editor_.project().failed(
            u"The interval that was open in %1 ends where you left it, and has no class yet."_s.arg(openedIn_));
    }
    layOut();
}

void Marking::layOut() {
    const QList<Interval> intervals = current_.clip() != nullptr ? current_.clip()->intervals : QList<Interval>();
    const bool isBare = used_.isEmpty() && std::ranges::all_of(intervals, &Interval::isProposal);
    layout_ = TierLayout(intervals, isBare ? QList{Tier()} : used_, !editor_.project().isBlind());
    if (layout_.rowOf(tier_) == nullptr)
        tier_ = std::ranges::min(layout_.rows, {}, [](const TierLayout::Row& row) { return row.tier.isProposed; }).tier;
    followSelection();
}

void Marking::followSelection() {
    if (const Interval* selected = current_.interval()) tier_ = Tier::of(*selected);
    Q_EMIT changed();
}

void Marking::useTier(const Tier& tier) {
    tier_ = tier;
    if (!tier.isProposed && !used_.contains(tier)) used_ << tier;
    current_.selectInterval({});
    layOut();
}

void Marking::stepTier(int rows) {
    const qsizetype now = layout_.rowOf(tier_) - layout_.rows.constData();
    tier_ = layout_.rows.at(std::clamp<qsizetype>(now + rows, 0, layout_.rows.size() - 1)).tier;
    current_.selectInterval({});
    Q_EMIT changed();
}

void Marking::addTierForEachPerson() {
    int people = 2;
    for (const OpenStream& stream : current_.streams())
        people = std::max(people, stream.info.details[u"people"].toInt());
    for (; people > 0; --people)
        useTier({tier_.name, QString::number(people)});
}

void Marking::open() {
    if (!canMark()) return;
    openedAt_ = nowUs();
    openedIn_ = current_.id();
    current_.selectInterval({});
    Q_EMIT changed();
}

void Marking::close(const QString& className) {
    if (!openedAt_ || !current_.isOpen()) return;
    const qint64 startUs = *openedAt_;
    // Playback that has looped since must not turn it into all that lay before.
    const qint64 lastUs = playhead().isPlaying() && nowUs() < startUs ? playhead().frameTimes().back() : nowUs();
    openedAt_.reset();
    add(std::min(startUs, lastUs), playhead().edgeBeside(std::max(startUs, lastUs), 1), className);
}

void Marking::add(qint64 beginUs, qint64 endUs, const QString& className) {
    if (!canMark()) return;
    const Interval interval{
        .tier = tier_.name, .beginUs = beginUs, .endUs = endUs, .id = newUuid(), .person = tier_.person};
    useTier(Tier::of(interval));
    editor_.perform(interval.isPoint() ? u"marking a point"_s : u"marking an interval"_s,
                    std::bind_back(markChanges, current_.id(), interval, className));
    current_.selectInterval(interval.id);
}

void Marking::cancel() {
    if (!std::exchange(openedAt_, std::nullopt)) current_.selectInterval({});
    Q_EMIT changed();
}

void Marking::select(const Interval& interval) {
    const qint64 beginUs = interval.beginUs;
    current_.selectInterval(QString(interval.id));
    playhead().setPlaying(false);
    playhead().seekToMark(beginUs);
}

bool Marking::selectNext(int direction) {
    const std::vector<TierLayout::Placed>& placed = layout_.rowOf(tier_)->placed;
    const auto intervalOf = [&](TierLayout::Placed one) -> const Interval& { return layout_.intervals.at(one.index); };
    auto from = std::ranges::find_if(placed, [&](auto one) { return intervalOf(one).id == current_.intervalId(); });
    const bool wasSelected = from != placed.end();
    if (!wasSelected)
        from = std::ranges::find_if(placed, [&](auto one) { return intervalOf(one).beginUs >= playhead().timeUs(); });
    const qsizetype next = from - placed.begin() + (wasSelected || direction < 0 ? direction : 0);
    if (next < 0 || next >= std::ssize(placed)) return false;
    select(intervalOf(placed[next]));
    return true;
}

bool Marking::label(const QString& className) {
    if (openedAt_) {
        close(className);
        return true;
    }
    if (current_.intervalId().isEmpty()) return false;
    editor_.perform(u"labelling an interval"_s,
                    std::bind_back(relabelChanges, current_.id(), current_.intervalId(), className));
    return true;
}

bool Marking::confirm() {
    if (!alter(u"accepting an interval"_s, [](Interval& interval) { interval.isProposal = false; })) return false;
    if (!selectNext(1)) current_.selectInterval({});
    return true;
}

bool Marking::remove() {
    if (current_.intervalId().isEmpty()) return false;
    editor_.perform(u"removing an interval"_s, [gone = Change{Topic::Interval, current_.id(), current_.intervalId()}](
                                                   const Project&) { return Changes{gone}; });
    if (!tier_.isProposed || !selectNext(1)) current_.selectInterval({});
    return true;
}

bool Marking::alter(const QString& title, const std::function<void(Interval&)>& change) {
    if (current_.intervalId().isEmpty()) return false;
    editor_.perform(title, std::bind_back(alterChanges, current_.id(), current_.intervalId(), change));
    return true;
}

void Marking::move(qint64 beginUs, qint64 endUs, const Tier& onto) {
    alter(u"moving an interval"_s, [=](Interval& interval) {
        std::tie(interval.beginUs, interval.endUs, interval.tier, interval.person) =
            std::tie(beginUs, endUs, onto.name, onto.person);
        interval.isProposal = interval.isProposal && onto.isProposed;
    });
}

void Marking::moveToPlayhead(End end) {
    alter(u"moving an interval's end"_s, [end, nowUs = playhead().timeUs(),
                                          nextUs = playhead().edgeBeside(playhead().timeUs(), 1)](Interval& interval) {
        if (interval.isPoint())
            interval.beginUs = interval.endUs = nowUs;
        else if (end == End::Start)
            interval.beginUs = nowUs;
        else
            interval.endUs = nextUs;
    });
}

void Marking::nudge(End end, int frames) {
    alter(u"nudging an interval"_s, [end, frames, edges = playhead().edges()](Interval& interval) {
        const bool both = end == End::Both || interval.isPoint();
        const qint64 beginUs =
            both || end == End::Start ? edgeBeside(edges, interval.beginUs, frames) : interval.beginUs;
        const qint64 endUs = both || end == End::Finish ? edgeBeside(edges, interval.endUs, frames) : interval.endUs;
        if (both ? beginUs != interval.beginUs && endUs != interval.endUs : beginUs < endUs)
            std::tie(interval.beginUs, interval.endUs) = std::tie(beginUs, endUs);
    });
}

void Marking::split() {
    // With nothing selected, the one under the playhead.
    QString id = current_.intervalId();
    const auto isUnder = [this](const Interval& interval) {
        return interval.beginUs < nowUs() && nowUs() < interval.endUs;
    };
    for (const auto [index, line] : layout_.rowOf(tier_)->placed)
        if (const Interval& interval = layout_.intervals.at(index); id.isEmpty() && isUnder(interval)) id = interval.id;
    if (id.isEmpty()) return;
    const QString later = newUuid();
    editor_.perform(u"splitting an interval"_s, std::bind_back(splitChanges, current_.id(), id, nowUs(), later));
    if (current_.interval() == nullptr || isUnder(*current_.interval())) current_.selectInterval(later);
}

void Marking::join() {
    if (!current_.intervalId().isEmpty())
        editor_.perform(u"merging two intervals"_s, std::bind_back(joinChanges, current_.id(), current_.intervalId()));
}

} // namespace kinelens
