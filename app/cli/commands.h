#pragma once

#include "actions/import/find_files.h"
#include "actions/train/train_request.h"

namespace kinelens {

/// Everything that can be typed. Each command reads its own part.
struct Arguments {
    bool json = false;
    QString project;
    QString file;
    QStringList files;
    QString pattern;
    QString where;
    QString clip;
    QString className;
    QString run;
    TrainRequest training;
    bool noWindow = false;
};

enum class ExitCode : quint8 { Done = 0, Failed = 1, WrongCall = 2 };

ExitCode infoCommand(const Arguments& arguments);
ExitCode importCommand(const Arguments& arguments);
ExitCode listCommand(const Arguments& arguments);
ExitCode labelCommand(const Arguments& arguments);

ExitCode trainCommand(const Arguments& arguments);
ExitCode predictCommand(const Arguments& arguments);
ExitCode reportCommand(const Arguments& arguments);
ExitCode demoCommand(const Arguments& arguments);

} // namespace kinelens
