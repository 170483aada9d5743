#include "app/cli/command_line.h"

#include "actions/demo/demo.h"
#include "app/cli/console.h"
#include "app/cli/options/options.h"

#include <QFileInfo>

namespace kinelens {
namespace {

void addPluginsCommand(Options& options) {
    CLI::App* plugins = options.add("plugins", pluginsCommand, "List the plugins, and why any cannot be used");
    CLI::Option* add =
        text(plugins, "--add", options.arguments.addedFolder, "From now on, also load those in this folder", "FOLDER");
    text(plugins, "--remove", options.arguments.removedFolder, "No longer load those in this folder", "FOLDER")
        ->excludes(add);
}

void describe(Options& options, QStringList& windowPaths) {
    CLI::App& app = options.app;
    app.set_version_flag("--version", "kinelens " KINELENS_VERSION);
    app.usage("Usage: kinelens [PROJECT | FILE...]    open the window\n       kinelens COMMAND [--help]");
    app.footer("Exit codes: 0 done; 1 the work failed, in whole or part; 2 a wrong call.");
    app.require_subcommand(0, 1);
    app.failure_message([](const CLI::App*, const CLI::Error& error) {
        return "kinelens: " + std::string(error.what()) + "\nAdd --help to see what it takes.\n";
    });
    texts(&app, "paths", windowPaths, "")->group("");
    for (const auto addSome : {addFileCommands, addClipCommands, addPoseCommands, addAnnotationCommands,
                               addReviewCommands, addTrainCommand, addSweepCommand, addRunCommands, addImportsOfRuns,
                               addStudyCommands, addRenderCommand, addBenchCommand, addPluginsCommand})
        addSome(options);
}

} // namespace

std::variant<ExitCode, RunCommand, OpenWindow> parseCommandLine(int argc, char** argv, bool hasDisplay) {
    Options options;
    QStringList windowPaths;
    describe(options, windowPaths);
    Arguments& arguments = options.arguments;
    char** words = options.app.ensure_utf8(argv);
    arguments.call = {words + std::min(argc, 1), words + argc};
    if (arguments.call.value(0) == u"--complete") {
        for (const QString& word : completions(options.app, arguments.call.mid(1)))
            printLine(word);
        return ExitCode::Done;
    }
    try {
        options.app.parse(argc, words);
    } catch (const CLI::ParseError& error) {
        return options.app.exit(error) == 0 ? ExitCode::Done : ExitCode::WrongCall;
    }
    Command command = options.chosen;
    for (const QString& path : std::as_const(windowPaths))
        if (command != nullptr || !QFileInfo::exists(path))
            refuse(u"%1 is not a command, a project or a file. See kinelens --help."_s.arg(inQuotes(path)));
    if (command == nullptr) return OpenWindow{.paths = windowPaths};
    if (command == demoCommand) {
        if (arguments.project.isEmpty()) arguments.project = defaultDemoFolder();
        if (hasDisplay && !arguments.noWindow && !arguments.json) return OpenWindow{.demoFolder = arguments.project};
    }
    arguments.hardware.check();
    for (const QString& assignment : std::as_const(options.assignments)) {
        if (!assignment.contains(u'=')) refuse(u"Expected KEY=VALUE, not %1."_s.arg(inQuotes(assignment)));
        arguments.values[assignment.section(u'=', 0, 0).trimmed()] = assignment.section(u'=', 1);
    }
    arguments.training.settings = arguments.values;
    if (command == reportCommand && !arguments.output.isEmpty()) command = htmlReportCommand;
    return RunCommand{command, arguments, command == renderCommand || command == htmlReportCommand};
}

} // namespace kinelens
