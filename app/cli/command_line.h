#pragma once

#include "app/cli/commands.h"

#include <variant>

namespace kinelens {

struct RunCommand {
    std::function<ExitCode(const Arguments&)> command;
    Arguments arguments;
    bool draws = false;
};

struct OpenWindow {
    QStringList paths; ///< A project, or recordings.
    QString demoFolder;
};

/// What to do, or the exit code if parsing has already done it by printing help or an error.
std::variant<ExitCode, RunCommand, OpenWindow> parseCommandLine(int argc, char** argv, bool hasDisplay);

} // namespace kinelens
