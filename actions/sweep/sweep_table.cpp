#include "actions/sweep/sweep_table.h"

#include "core/files.h"
#include "core/runs/evaluation.h"
#include "core/runs/table.h"

namespace kinelens {
namespace {

double meanOf(const QList<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double epochsToConverge(const Curves& curves) {
    const auto near = std::ranges::find_if(
        curves, [&](const EpochFigures& epoch) { return epoch.accuracy >= curves.last().accuracy - 0.05; });
    return static_cast<double>(near - curves.begin() + 1);
}

QString fixed(std::optional<double> value, int decimals, double scale = 1) {
    return value ? QString::number(scale * *value, 'f', decimals) : QString();
}

struct Slice {
    QString title;
    QStringList runs;
    Catalog clips;
};

QList<Slice> slicesOf(const SweepPlan& plan, const Catalog& catalog) {
    QList<Slice> slices;
    for (const auto& [title, runs, by] : plan.rows) {
        if (by.isEmpty()) {
            slices << Slice{title, runs, catalog};
            continue;
        }
        std::map<QString, QList<Clip>, decltype(&naturalLess)> groups(naturalLess);
        for (const Clip& clip : catalog.clips())
            if (clip.attributes.contains(by)) groups[clip.attributes[by].toString()] << clip;
        for (const auto& [value, clips] : groups)
            slices << Slice{title + u": "_s + value, runs, Catalog(catalog.classes(), clips)};
    }
    return slices;
}

} // namespace

double SweepResult::mean() const {
    return meanOf(accuracies);
}

std::optional<double> SweepResult::deviation() const {
    if (accuracies.size() < 2) return {};
    double squares = 0;
    for (const double accuracy : accuracies)
        squares += std::pow(accuracy - mean(), 2);
    return std::sqrt(squares / static_cast<double>(accuracies.size() - 1));
}

bool SweepTable::isFinished() const {
    return std::ranges::all_of(rows, [](const SweepResult& row) { return row.runs.size() == row.planned; });
}

QList<QStringList> SweepTable::cells() const {
    QList<QStringList> all{{u"row"_s, u"runs"_s, u"mean accuracy"_s, u"deviation"_s, u"range"_s, u"clips a run"_s,
                            u"parameters"_s, u"converged by epoch"_s, u"training time"_s}};
    for (const SweepResult& row : rows) {
        QStringList& line =
            all.emplaceBack(QStringList{row.title, u"%1 of %2"_s.arg(row.runs.size()).arg(row.planned)});
        if (!row.runs.isEmpty()) {
            const auto [low, high] = std::ranges::minmax(row.accuracies);
            line << percent(row.mean()) << fixed(row.deviation(), 1, 100)
                 << (row.runs.size() > 1 ? percent(low) + u" to "_s + percent(high) : QString())
                 << QString::number(row.clips / row.runs.size()) << QLocale(QLocale::English).toString(row.parameters)
                 << fixed(row.epochsToConverge, 0)
                 << (row.trainingSeconds ? duration(*row.trainingSeconds) : QString());
        }
        line.resize(all.first().size());
    }
    return all;
}

QByteArray SweepTable::toCsv() const {
    QString text = u"row,runs,mean_accuracy,deviation,clips,parameters,epochs_to_converge,training_seconds\n"_s;
    for (const SweepResult& row : rows)
        if (!row.runs.isEmpty())
            text += QStringList{csvField(row.title),
                                QString::number(row.runs.size()),
                                fixed(row.mean(), 5),
                                fixed(row.deviation(), 5),
                                QString::number(row.clips),
                                QString::number(row.parameters),
                                fixed(row.epochsToConverge, 1),
                                fixed(row.trainingSeconds, 1)}
                        .join(u',') +
                    u'\n';
    return text.toUtf8();
}

void SweepTable::save(const QString& path) const {
    Table table = Table::ofTexts(name, cells());
    table.note = method;
    writeFile(path, path.endsWith(u".tex", Qt::CaseInsensitive) ? table.toLatex() : toCsv());
}

SweepTable tabulate(const Project& project, const Catalog& catalog, const SweepPlan& plan) {
    const QList<StoredRun> stored = StoredRun::all(project);
    SweepTable table{.name = plan.name, .method = plan.method};
    for (const auto& [title, runs, clips] : slicesOf(plan, catalog)) {
        SweepResult& row = table.rows.emplaceBack(SweepResult{.title = title, .planned = runs.size()});
        QList<double> epochs;
        QList<double> seconds;
        for (const QString& name : runs) {
            const auto run = std::ranges::find(stored, name, &StoredRun::name);
            if (run == stored.end() || run->state() != RunState::Finished) continue;
            const RunResults results(run->record(), run->scores(), catalog);
            const Evaluation evaluation = evaluate(clips, results);
            if (evaluation.overall.clips == 0) { // none of this slice was tested
                --row.planned;
                continue;
            }
            row.runs << name;
            row.accuracies << evaluation.overall.accuracy();
            row.clips += evaluation.overall.clips;
            row.parameters = results.record().parameters;
            table.notes << results.record().notes;
            if (evaluation.relabelled > 0)
                table.notes
                    << u"Some test clips are relabelled. Each run's report also gives its accuracy with the imported labels."_s;
            const Curves curves = run->curves();
            if (curves.isEmpty()) continue;
            epochs << epochsToConverge(curves);
            seconds << std::transform_reduce(curves.begin(), curves.end(), 0.0, std::plus<>(),
                                             std::mem_fn(&EpochFigures::seconds));
        }
        if (epochs.isEmpty()) continue;
        row.epochsToConverge = meanOf(epochs);
        row.trainingSeconds = meanOf(seconds);
    }
    table.rows.removeIf([](const SweepResult& row) { return row.planned == 0; });
    table.notes.removeDuplicates();
    return table;
}

} // namespace kinelens
