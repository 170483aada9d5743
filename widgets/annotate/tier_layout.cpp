#include "widgets/annotate/tier_layout.h"

namespace kinelens {

QString Tier::title() const {
    const QString own = person.isEmpty() ? name : name + u" · "_s + person;
    return isProposed ? own + u", proposed"_s : own;
}

TierLayout::TierLayout(QList<Interval> all, const QList<Tier>& alsoShown, bool withProposals)
    : intervals(std::move(all)) {
    constexpr std::size_t mostLines = 4;
    struct Filling {
        std::vector<Placed> placed;
        std::vector<qint64> busyUntil;
    };
    std::map<Tier, Filling> tiers;
    for (const Tier& tier : alsoShown)
        tiers[tier];
    for (qsizetype index = 0; index < intervals.size(); ++index) {
        const Interval& interval = intervals.at(index);
        if (interval.isProposal && !withProposals) continue;
        auto& [placed, busyUntil] = tiers[Tier::of(interval)];
        auto line = std::ranges::find_if(busyUntil, [&](qint64 until) { return until <= interval.beginUs; });
        if (line == busyUntil.end())
            line = busyUntil.size() < mostLines ? busyUntil.emplace(line) : std::ranges::min_element(busyUntil);
        *line = interval.endUs;
        placed.push_back({index, static_cast<int>(line - busyUntil.begin())});
    }
    for (auto& [tier, filling] : tiers)
        rows << Row{tier, lines(), std::max(1, static_cast<int>(filling.busyUntil.size())), std::move(filling.placed)};
}

const TierLayout::Row* TierLayout::rowOf(const Tier& tier) const {
    const auto found = std::ranges::find(rows, tier, &Row::tier);
    return found == rows.end() ? nullptr : &*found;
}

const TierLayout::Row* TierLayout::rowOnLine(int line) const {
    const auto found = std::ranges::find_if(
        rows, [&](const Row& row) { return line >= row.firstLine && line < row.firstLine + row.lines; });
    return found == rows.end() ? nullptr : &*found;
}

} // namespace kinelens
