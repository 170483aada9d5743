#pragma once

// How far two sets of labels say the same.

#include "core/interval.h"

#include <QHash>

namespace kinelens {

class Agreement {
public:
    void add(const QString& ours, const QString& theirs, double weight = 1);
    /// Each microsecond up to `endUs` is one item, whose answer is the classes of the intervals that cover it, or none.
    void addOverTime(const QList<Interval>& ours, const QList<Interval>& theirs, qint64 endUs);

    double total() const { return total_; }
    double share() const { return total_ > 0 ? agreed_ / total_ : 0; }
    /// Cohen's. None without items, or if both always gave one answer.
    std::optional<double> kappa() const;

private:
    QHash<QString, std::array<double, 2>> uses_;
    double total_ = 0;
    double agreed_ = 0;
};

/// Segmental F1: a proposal is right if a true interval of its class, which no other has taken, overlaps it by half.
struct Detection {
    qint64 found = 0;
    qint64 proposed = 0;
    qint64 wanted = 0;

    void add(const QList<Interval>& proposals, QList<Interval> truth);
    double f1() const {
        return found == 0 ? 0 : 2.0 * static_cast<double>(found) / static_cast<double>(proposed + wanted);
    }
};

} // namespace kinelens
