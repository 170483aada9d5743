#include "actions/sweep/sweep.h"
#include "actions/sweep/sweep_table.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/files.h"
#include "core/store/clip_store.h"

namespace kinelens {
namespace {

QJsonValue numberOrNull(std::optional<double> value) {
    return value ? QJsonValue(*value) : QJsonValue();
}

QJsonObject toJson(const SweepTable& table) {
    QJsonArray rows;
    for (const SweepResult& row : table.rows)
        rows << QJsonObject{
            {u"title"_s, row.title},
            {u"runs"_s, QJsonArray::fromStringList(row.runs)},
            {u"accuracies"_s, QJsonArray::fromVariantList({row.accuracies.begin(), row.accuracies.end()})},
            {u"mean"_s, row.mean()},
            {u"deviation"_s, numberOrNull(row.deviation())},
            {u"clips"_s, row.clips},
            {u"parameters"_s, row.parameters},
            {u"epochs_to_converge"_s, numberOrNull(row.epochsToConverge)},
            {u"training_seconds"_s, numberOrNull(row.trainingSeconds)}};
    return {{u"sweep"_s, table.name},
            {u"method"_s, table.method},
            {u"rows"_s, rows},
            {u"notes"_s, QJsonArray::fromStringList(table.notes)}};
}

} // namespace

ExitCode sweepCommand(const Arguments& arguments) {
    SweepRequest request = arguments.sweeping;
    request.base = arguments.training;
    if (!arguments.jobFolder.isEmpty()) return exportJobCommand(arguments, request);
    const Project project = Project::open(arguments.project);
    SweepPlan plan;
    if (!trainOnRanks(project, arguments, [&](JobContext& job, const Hardware& hardware) {
            plan = sweep(project, request, job, hardware);
        }))
        return ExitCode::Done;
    const SweepTable table = tabulate(project, loadCatalog(project), plan);
    if (arguments.json) {
        printJson(toJson(table));
    } else {
        printLine(u"Sweep %1. %2\n"_s.arg(table.name, table.method));
        printTable(table.cells());
        if (!table.notes.isEmpty()) printLine(u'\n' + table.notes.join(u'\n'));
    }
    if (!arguments.output.isEmpty()) table.save(arguments.output);
    return ExitCode::Done;
}

} // namespace kinelens
