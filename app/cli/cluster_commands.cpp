#include "actions/cluster/export_job.h"
#include "actions/cluster/import_runs.h"
#include "actions/train/ranks.h"
#include "actions/train/train.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"

#include <QProcessEnvironment>
#include <QScopeGuard>

#include <iostream>

namespace kinelens {

bool trainOnRanks(const Project& project, const Arguments& arguments,
                  const std::function<void(JobContext&, const Hardware&)>& work) {
    Hardware hardware = arguments.hardware;
    const std::optional<Launch> launch = Launch::from(QProcessEnvironment::systemEnvironment());
    std::unique_ptr<engine::Team> team;
    if (launch) {
        // Gloo greets on standard output, which is for results.
        const auto restore = qScopeGuard([results = std::cout.rdbuf(nullptr)] { std::cout.rdbuf(results); });
        team = joinRanks(*launch, arguments.call, hardware);
    }
    if (!hardware.leads()) {
        helpToTrain(project, hardware);
        return false;
    }
    try {
        ConsoleJob job;
        work(job, hardware);
    } catch (const Cancelled&) {
        fail(arguments.call.first() == u"cross-check" ? u"Stopped. The same command continues it."_s
                                                      : u"Stopped. The same command with --resume continues it."_s);
    }
    if (team) agreeOnRun(*team);
    return true;
}

ExitCode exportJobCommand(const Arguments& arguments, const std::variant<TrainRequest, SweepRequest>& work) {
    ConsoleJob job;
    const QString summary =
        exportJob(Project::open(arguments.project), work, arguments.jobFolder, arguments.hardware, job);
    job.clearBar();
    arguments.json ? printJson(QJsonObject{{u"path"_s, arguments.jobFolder}}) : printLine(summary);
    return ExitCode::Done;
}

ExitCode importRunsCommand(const Arguments& arguments) {
    ConsoleJob job;
    const ImportedRuns runs = importRuns(Project::open(arguments.project), arguments.jobFolder, job);
    job.clearBar();
    QJsonObject renamed;
    for (const auto& [before, after] : runs.renamed.asKeyValueRange())
        renamed[before] = after;
    if (arguments.json)
        printJson(QJsonObject{{u"added"_s, QJsonArray::fromStringList(runs.added)},
                              {u"already_there"_s, QJsonArray::fromStringList(runs.alreadyThere)},
                              {u"unfinished"_s, QJsonArray::fromStringList(runs.unfinished)},
                              {u"sweeps"_s, QJsonArray::fromStringList(runs.sweeps)},
                              {u"renamed"_s, renamed}});
    else
        printLine(runs.summary());
    return runs.unfinished.isEmpty() ? ExitCode::Done : ExitCode::Failed;
}

} // namespace kinelens
