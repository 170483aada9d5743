// Findings that run the network on some of the test clips.

#include "actions/explain/explain.h"
#include "core/base/random.h"

namespace kinelens {
namespace {

using enum Table::Unit;

/// An even share of the test clips that have recordings. Pieces are explained on their own clocks.
QList<Clip> recordedAmong(const QList<Outcome>& outcomes, qsizetype most) {
    QList<const Clip*> all;
    for (const Outcome& outcome : outcomes)
        if (!outcome.clip->streams.isEmpty()) all << outcome.clip;
    QList<Clip> some;
    for (qsizetype index = 0; index < std::min(most, all.size()); ++index) {
        Clip& clip = some.emplaceBack(*all[index * all.size() / std::min(most, all.size())]);
        clip.piece.reset();
    }
    return some;
}

qsizetype clipsToRun(const Study& study, qsizetype usual) {
    const bool isOfVideo = study.results.record().recipe.settings.contains(u"backbone");
    return study.request.most > 0 ? study.request.most : usual / (isOfVideo ? 5 : 1);
}

constexpr std::array hiddenShares{0.1, 0.2, 0.3, 0.5, 0.7};
using Curve = std::array<double, hiddenShares.size()>;

/// One clip's curves: by attention, by evidence, and the mean of some at random.
struct Deletion {
    double whole = 0;
    std::array<Curve, 3> curves{};

    static std::optional<Deletion> of(const Study& study, Inspector& inspector, const Clip& clip, Random& random) {
        const auto portionsBy = [&](const Inspection& inspection) {
            std::vector portions(std::from_range,
                                 portionsIn(inspection, study.project, clip, study.request.by == u"time"));
            std::ranges::stable_sort(portions, std::greater(), &Portion::weight);
            return portions;
        };
        const Guess best = inspector.guessWithout(study.project, study.run, clip, {}, study.job).first();
        std::vector<Portion> order = portionsBy(inspector.inspect(study.project, study.run, clip, study.job));
        if (order.empty()) return {};
        Deletion deletion{best.probability};
        const auto hideInTurn = [&](const std::vector<Portion>& portions, Curve& curve, double weight) {
            for (std::size_t step = 0; step < curve.size(); ++step) {
                Mask mask;
                for (const Portion& portion :
                     portions | std::views::take(qRound(hiddenShares.at(step) * static_cast<double>(portions.size()))))
                    mask.items << portion.hidden;
                for (const Guess& guess : inspector.guessWithout(study.project, study.run, clip, mask, study.job))
                    curve.at(step) += guess.actionClass.id == best.actionClass.id ? weight * guess.probability : 0;
            }
        };
        hideInTurn(order, deletion.curves[0], 1);
        hideInTurn(portionsBy(inspector.inspect(study.project, study.run, clip, study.job, {best.actionClass.id})),
                   deletion.curves[1], 1);
        constexpr int draws = 3;
        for (int draw = 0; draw < draws; ++draw) {
            random.shuffle(order);
            hideInTurn(order, deletion.curves[2], 1.0 / draws);
        }
        return deletion;
    }

    bool beatsChance(std::size_t method) const {
        return std::reduce(curves.at(method).begin(), curves.at(method).end()) <
               std::reduce(curves[2].begin(), curves[2].end());
    }
};

} // namespace

Table attentionTable(const Study& study) {
    QMap<QString, QList<Outcome>> byClass;
    for (const Outcome& outcome : study.outcomes)
        byClass[study.labelOf(outcome)] << outcome;
    const Contrast contrast = contrastOf(study);
    const qsizetype most = clipsToRun(study, 10);
    Inspector inspector(0);
    Table table{.columns = {{u"class"_s}}, .plot = {.kind = Table::Plot::Kind::Heat}};
    QStringList names;
    for (qsizetype done = 0; const auto& [name, outcomes] : byClass.asKeyValueRange()) {
        study.job.report({.stage = u"Explaining"_s, .done = done++, .total = byClass.size()});
        QMap<qsizetype, QList<float>> weights;
        for (const Clip& clip : recordedAmong(outcomes, most)) {
            const Inspection inspection = inspector.inspect(study.project, study.run, clip, study.job, contrast);
            for (const Portion& portion : portionsIn(inspection, study.project, clip, study.request.by == u"time")) {
                if (!names.contains(portion.name)) names << portion.name;
                weights[names.indexOf(portion.name)] << portion.weight;
                table.plot.yTitle = inspection.layers.first().measure;
            }
        }
        if (weights.isEmpty()) continue;
        Table::Row& row =
            table.rows.emplaceBack(Table::Row{QVariantList(names.size() + 1), study.queryFor({{u"class"_s, name}})});
        row.cells[0] = name;
        for (const auto& [column, values] : weights.asKeyValueRange())
            row.cells[column + 1] = std::reduce(values.begin(), values.end()) / static_cast<float>(values.size());
    }
    for (const QString& name : std::as_const(names)) {
        table.plot.y << table.columns.size();
        table.columns << Table::Column{name, Number};
    }
    table.note =
        names.isEmpty()
            ? u"There is nothing to average. That needs recordings, and a network or imported attention. An event graph has it only by time."_s
            : u"The mean %1 of up to %2 of each class."_s.arg(table.plot.yTitle, counted(most, u"test clip"_s));
    return table;
}

Table deletionTable(const Study& study) {
    const QList<Clip> clips = recordedAmong(study.outcomes, clipsToRun(study, 20));
    Inspector inspector(0);
    Random random{0};
    QList<Deletion> all;
    for (const Clip& clip : clips) {
        study.job.report({.stage = u"Hiding"_s, .done = all.size(), .total = clips.size()});
        if (const auto deletion = Deletion::of(study, inspector, clip, random)) all << *deletion;
    }
    Table table{
        .columns = {{u"hidden"_s, Share}, {u"attention"_s, Share}, {u"evidence"_s, Share}, {u"random"_s, Share}},
        .note =
            u"There is nothing to hide. That needs test clips with recordings. An event graph has only time to hide."_s,
        .plot = {.kind = Table::Plot::Kind::Lines, .y = {1, 2, 3}, .yTitle = u"probability"_s}};
    if (all.isEmpty()) return table;
    for (std::size_t step = 0; step <= hiddenShares.size(); ++step) {
        Table::Row& row = table.rows.emplaceBack(Table::Row{{step == 0 ? 0 : hiddenShares.at(step - 1)}});
        for (std::size_t method = 0; method < 3; ++method) {
            double sum = 0;
            for (const Deletion& one : std::as_const(all))
                sum += step == 0 ? one.whole : one.curves.at(method).at(step - 1);
            row.cells << sum / static_cast<double>(all.size());
        }
    }
    table.note = u"As its weightiest %1 are hidden, a true explanation loses the prediction faster than chance."_s.arg(
        study.request.by == u"time" ? u"tenths of the time" : u"parts");
    for (std::size_t method = 0; const QString& name : {u"Attention"_s, u"Evidence"_s}) {
        const qint64 wins = std::ranges::count_if(all, std::bind_back(&Deletion::beatsChance, method++));
        const double chance = binomialTail(all.size() - wins, all.size(), 0.5);
        table.note += u" %1 does in %2 of %3 (p = %4), %5."_s.arg(
            name, QString::number(wins), counted(all.size(), u"clip"_s), QString::number(chance, 'g', 2),
            chance < 0.05 ? u"so it deserves belief" : u"which is not enough to believe it");
    }
    return table;
}

} // namespace kinelens
