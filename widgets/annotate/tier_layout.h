#pragma once

#include "core/interval.h"

namespace kinelens {

/// A row of the timeline. A model's proposals have rows of their own.
struct Tier {
    QString name = usualTier;
    QString person;
    bool isProposed = false;

    static Tier of(const Interval& interval) { return {interval.tier, interval.person, interval.isProposal}; }
    QString title() const;
    auto operator<=>(const Tier&) const = default;
};

/// A clip's intervals by tier, with those that overlap on lines below each other.
struct TierLayout {
    struct Placed {
        qsizetype index;
        int line;
    };

    struct Row {
        Tier tier;
        int firstLine = 0;
        int lines = 1;
        std::vector<Placed> placed; ///< In the order of their starts.
    };

    TierLayout() = default;
    /// `alsoShown` get rows even if they are empty.
    TierLayout(QList<Interval> all, const QList<Tier>& alsoShown, bool withProposals);

    int lines() const { return rows.isEmpty() ? 0 : rows.last().firstLine + rows.last().lines; }
    /// Null if there is none.
    const Row* rowOf(const Tier& tier) const;
    const Row* rowOnLine(int line) const;

    QList<Interval> intervals;
    QList<Row> rows;
};

} // namespace kinelens
