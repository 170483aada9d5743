#include "actions/bench.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/parallel.h"

namespace kinelens {

ExitCode benchCommand(const Arguments& arguments) {
    ConsoleJob job;
    BenchRequest request = arguments.bench;
    request.settings = arguments.training.settings;
    const BenchResult result = bench(request, arguments.hardware, job);
    job.clearBar();
    const QString device = QString::fromStdString(arguments.hardware.chosenDevice());
    if (arguments.json) {
        printJson(QJsonObject{{u"model"_s, request.model},
                              {u"device"_s, device},
                              {u"threads"_s, threadCount()},
                              {u"settings"_s, result.settings},
                              {u"parameters"_s, result.parameters},
                              {u"pairs"_s, result.pairs},
                              {u"training_seconds"_s, result.trainingSeconds},
                              {u"inference_seconds"_s, result.inferenceSeconds}});
        return ExitCode::Done;
    }
    const int clips = result.settings[u"batch"].toInt();
    printLine(u"%1 at %2, on %3 with %4: a ready batch of %5."_s.arg(request.model, request.preset, device,
                                                                     counted(threadCount(), u"thread"_s),
                                                                     counted(clips, u"synthetic clip"_s)));
    const auto row = [&](const QString& work, double seconds) {
        return QStringList{work, QString::number(1000 * seconds, 'f', 1), QString::number(clips / seconds, 'f', 1)};
    };
    printTable({{u"work"_s, u"ms"_s, u"clips a second"_s},
                row(u"training"_s, result.trainingSeconds),
                row(u"inference"_s, result.inferenceSeconds)});
    return ExitCode::Done;
}

} // namespace kinelens
