#include "core/runs/evaluation.h"

#include "core/text.h"

#include <cmath>

namespace kinelens {

std::pair<double, double> Tally::interval() const {
    if (clips == 0) return {0, 1};
    constexpr double z = 1.959963984540054;
    const auto n = static_cast<double>(clips);
    const double p = accuracy();
    const double centre = (p + z * z / (2 * n)) / (1 + z * z / n);
    const double reach = z * std::sqrt(p * (1 - p) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    return {std::max(0.0, centre - reach), std::min(1.0, centre + reach)};
}

QString Tally::describe() const {
    if (clips == 0) return u"no labelled test clips"_s;
    const auto [low, high] = interval();
    return percent(accuracy()) + u" (%1 of %2; "_s.arg(correct).arg(clips) + u"95% interval "_s + percent(low) +
           u" to "_s + percent(high) + u')';
}

QString Evaluation::describeRelabelling() const {
    if (relabelled == 0) return {};
    return u"With the imported labels, before %1 changed: "_s.arg(counted(relabelled, u"test label"_s)) +
           withImportedLabels.describe();
}

qsizetype Evaluation::mostConfusedWith(qsizetype trueClass) const {
    QList<qint64> row = confusion.at(trueClass);
    row[trueClass] = 0;
    const auto most = std::ranges::max_element(row);
    return *most == 0 ? -1 : most - row.begin();
}

qsizetype Evaluation::weakestClass() const {
    qsizetype weakest = -1;
    for (qsizetype index = 0; index < classes.size(); ++index)
        if (classes[index].tally.clips > 0 &&
            (weakest < 0 || classes[index].tally.accuracy() < classes[weakest].tally.accuracy()))
            weakest = index;
    return weakest;
}

Evaluation evaluate(const Catalog& project, const RunResults& results) {
    return evaluateSamples(results.record().samplesIn(project), results);
}

Evaluation evaluateSamples(const Catalog& catalog, const RunResults& results) {
    const RunRecord& record = results.record();
    Evaluation evaluation;
    QHash<QString, qsizetype> indexOfClass;
    const auto indexOf = [&](const QString& classId) {
        const auto [found, isNew] = indexOfClass.tryInsert(classId, evaluation.classes.size());
        if (isNew)
            evaluation.classes << ClassResult{.actionClass = {.id = classId, .name = catalog.className(classId)}};
        return *found;
    };
    std::vector<qsizetype> indexOfOwn;
    for (const ActionClass& entry : record.classes)
        evaluation.classes[indexOfOwn.emplace_back(indexOf(entry.id))].actionClass = entry;

    QList<std::pair<qsizetype, qsizetype>> outcomes;
    for (const auto& [row, ownClass] : results.tested()) {
        const RunSample& sample = record.samples.at(row);
        const bool inStep = row < catalog.clips().size() && catalog.clips().at(row).id == sample.clip; // as is usual
        const qsizetype place = inStep ? row : catalog.indexOf(sample.clip), predicted = indexOfOwn[ownClass];
        if (place < 0) continue;
        const Clip& clip = catalog.clips().at(place);

        // A clip that came without a label is held to the one that it had when the run began.
        const QString& atStart = sample.label >= 0 ? record.classes.at(sample.label).id : clip.label;
        const QString& imported = clip.importedLabel.isEmpty() ? atStart : clip.importedLabel;
        if (!imported.isEmpty()) evaluation.withImportedLabels.count(record.classes.at(ownClass).id == imported);
        if (clip.label != imported) ++evaluation.relabelled;

        if (clip.label.isEmpty()) continue;
        const qsizetype truth = indexOf(clip.label);
        evaluation.overall.count(predicted == truth);
        evaluation.classes[truth].tally.count(predicted == truth);
        outcomes << std::pair(truth, predicted);
    }

    evaluation.confusion.fill(QList<qint64>(evaluation.classes.size()), evaluation.classes.size());
    for (const auto& [truth, predicted] : outcomes)
        ++evaluation.confusion[truth][predicted];
    return evaluation;
}

} // namespace kinelens
