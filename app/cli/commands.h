#pragma once

#include "actions/export.h"
#include "actions/flow.h"
#include "actions/import/find_files.h"
#include "actions/sweep/sweep_plan.h"

namespace kinelens {

/// Everything that can be typed. Each command reads its own part.
struct Arguments {
    bool json = false;
    QString project;
    QString file;
    QStringList files;
    QString pattern;
    QString labels;
    ReadOptions reading;
    QString output;
    WriteOptions writing;
    std::optional<double> fromSeconds;
    std::optional<double> toSeconds;
    ExportRequest exporting;
    FlowRequest flow;
    QString where;
    QString clip;
    QString className;
    QString run;
    TrainRequest training;
    SweepRequest sweeping;
    QStringList runs;
    QString weights;
    bool noWindow = false;
};

enum class ExitCode : quint8 { Done = 0, Failed = 1, WrongCall = 2 };

ExitCode infoCommand(const Arguments& arguments);
ExitCode convertCommand(const Arguments& arguments);
ExitCode flowCommand(const Arguments& arguments);
ExitCode exportCommand(const Arguments& arguments);
ExitCode importCommand(const Arguments& arguments);
ExitCode listCommand(const Arguments& arguments);
ExitCode labelCommand(const Arguments& arguments);

ExitCode trainCommand(const Arguments& arguments);
ExitCode fuseCommand(const Arguments& arguments);
ExitCode sweepCommand(const Arguments& arguments);
ExitCode runsCommand(const Arguments& arguments);
ExitCode predictCommand(const Arguments& arguments);
ExitCode reportCommand(const Arguments& arguments);
ExitCode demoCommand(const Arguments& arguments);

} // namespace kinelens
