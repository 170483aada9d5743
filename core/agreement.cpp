#include "core/agreement.h"

namespace kinelens {

void Agreement::add(const QString& ours, const QString& theirs, double weight) {
    uses_[ours][0] += weight;
    uses_[theirs][1] += weight;
    total_ += weight;
    agreed_ += ours == theirs ? weight : 0;
}

void Agreement::addOverTime(const QList<Interval>& ours, const QList<Interval>& theirs, qint64 endUs) {
    struct Edge {
        std::size_t side;
        QString answer;
        int step;
    };
    std::multimap<qint64, Edge> edges{{endUs, {0, {}, 0}}};
    for (std::size_t side = 0; side < 2; ++side)
        for (const Interval& interval : side == 0 ? ours : theirs) {
            const QString answer = u'\n' + interval.label + interval.text;
            edges.emplace(std::clamp<qint64>(interval.beginUs, 0, endUs), Edge{side, answer, 1});
            edges.emplace(std::clamp<qint64>(interval.endUs, 0, endUs), Edge{side, answer, -1});
        }
    std::array<QMap<QString, int>, 2> open;
    for (qint64 last = 0; const auto& [time, edge] : edges) {
        if (time > last)
            add(open[0].keys().join(QString()), open[1].keys().join(QString()), static_cast<double>(time - last));
        last = time;
        QMap<QString, int>& answers = open.at(edge.side);
        answers[edge.answer] += edge.step;
        if (answers[edge.answer] == 0) answers.remove(edge.answer);
    }
}

std::optional<double> Agreement::kappa() const {
    if (uses_.size() < 2) return {};
    double byChance = 0;
    for (const auto& [ours, theirs] : uses_)
        byChance += ours / total_ * theirs / total_;
    return (share() - byChance) / (1 - byChance);
}

void Detection::add(const QList<Interval>& proposals, QList<Interval> truth) {
    proposed += proposals.size();
    wanted += truth.size();
    for (const Interval& proposal : proposals) {
        const auto fit = [&](const Interval& one) {
            return one.label == proposal.label ? overlapOf(one, proposal) : 0;
        };
        const auto best = std::ranges::max_element(truth, {}, fit);
        if (best == truth.end() || fit(*best) < 0.5) continue;
        truth.erase(best);
        ++found;
    }
}

} // namespace kinelens
