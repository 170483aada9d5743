#include "app/cli/command_line.h"

#include "actions/demo/demo.h"
#include "app/cli/console.h"
#include "app/cli/train_help.h"

#include <QFileInfo>

#include <CLI/CLI.hpp>

namespace kinelens {
namespace {

using Command = ExitCode (*)(const Arguments&);

constexpr const char* queryHelp = "Such as \"subject in (2,4) and class = writing\"";

CLI::Option* text(CLI::App* app, const std::string& name, QString& target, const std::string& help,
                  const std::string& type = "") {
    const auto store = [&target](const std::string& value) { target = QString::fromStdString(value); };
    return app->add_option_function<std::string>(name, store, help)->type_name(type);
}

CLI::Option* texts(CLI::App* app, const std::string& name, QStringList& target, const std::string& help) {
    const auto store = [&target](const std::vector<std::string>& values) {
        for (const std::string& value : values)
            target << QString::fromStdString(value);
    };
    return app->add_option_function<std::vector<std::string>>(name, store, help)->type_name("");
}

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "kinelens " KINELENS_VERSION);
        app_.usage("Usage: kinelens [PROJECT | FILE...]    open the window\n       kinelens COMMAND [--help]");
        app_.footer("Exit codes: 0 done; 1 the work failed, in whole or part; 2 a wrong call.");
        app_.require_subcommand(0, 1);
        app_.failure_message([](const CLI::App*, const CLI::Error& error) {
            return "kinelens: " + std::string(error.what()) + "\nAdd --help to see what it takes.\n";
        });
        texts(&app_, "paths", windowPaths_, "")->group("");
        addClipCommands();
        addTrainCommand();
        addRunCommands();
    }

    std::variant<ExitCode, RunCommand, OpenWindow> parse(int argc, char** argv, bool hasDisplay) {
        try {
            app_.parse(argc, app_.ensure_utf8(argv));
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? ExitCode::Done : ExitCode::WrongCall;
        }
        for (const QString& path : std::as_const(windowPaths_))
            if (command_ != nullptr || !QFileInfo::exists(path))
                refuse(u"%1 is not a command, a project or a file. See kinelens --help."_s.arg(inQuotes(path)));
        if (command_ == nullptr) return OpenWindow{.paths = windowPaths_};
        if (command_ == demoCommand) {
            if (arguments_.project.isEmpty()) arguments_.project = defaultDemoFolder();
            if (hasDisplay && !arguments_.noWindow && !arguments_.json)
                return OpenWindow{.demoFolder = arguments_.project};
        }
        for (const QString& assignment : std::as_const(assignments_)) {
            if (!assignment.contains(u'=')) refuse(u"--set takes KEY=VALUE, not %1."_s.arg(inQuotes(assignment)));
            arguments_.training.settings[assignment.section(u'=', 0, 0).trimmed()] = assignment.section(u'=', 1);
        }
        return RunCommand{.command = command_, .arguments = arguments_};
    }

private:
    CLI::App* add(const std::string& name, Command command, const std::string& help) {
        CLI::App* app = app_.add_subcommand(name, help)->group("Commands")->usage("")->footer("");
        app->callback([this, command] { command_ = command; });
        app->add_flag("--json", arguments_.json, "Print the result as one JSON value");
        return app;
    }

    CLI::App* addOnProject(const std::string& name, Command command, const std::string& help) {
        CLI::App* app = add(name, command, help);
        text(app, "PROJECT", arguments_.project, "The project's folder")->required();
        return app;
    }

    void addClipCommands() {
        CLI::App* demo =
            add("demo", demoCommand, "Train a teacher and a student on synthetic clips, and show the result");
        text(demo, "DIR", arguments_.project, "Where to keep the demo's project");
        demo->add_flag("--no-window", arguments_.noWindow, "Print the report, even if there is a display");

        text(add("info", infoCommand, "Say what a file holds"), "FILE", arguments_.file, "A recording")->required();

        CLI::App* import = addOnProject("import", importCommand, "Add recordings to a project, creating it if need be");
        texts(import, "PATH", arguments_.files, "Files, or folders to search")->required();
        text(import, "--pattern", arguments_.pattern,
             "Takes labels and attributes from folders and names, as in \"{class}/{index}_{subject}_{*}\"", "P");

        CLI::App* list = addOnProject("list", listCommand, "List a project's clips");
        text(list, "--where", arguments_.where, queryHelp, "QUERY");
        text(list, "--run", arguments_.run, "Add this run's prediction, confidence and set", "NAME");

        CLI::App* label = addOnProject("label", labelCommand, "Change a clip's label");
        text(label, "CLIP", arguments_.clip, "The clip's id")->required();
        text(label, "CLASS", arguments_.className, "A class's name. A new one adds a class; \"\" takes the label away")
            ->required();
    }

    void addTrainCommand() {
        TrainRequest& request = arguments_.training;
        CLI::App* train = addOnProject("train", trainCommand, "Train a model, and report its test accuracy");
        text(train, "--model", request.model, "One of the models below", "M");
        text(train, "--run", request.run, "A name for the run", "NAME")->required();
        text(train, "--preset", request.preset, "quick (the default), paper or best", "NAME");
        text(train, "--input", request.input, "One of the model's inputs", "NAME");
        text(train, "--where", request.where, std::string("Use only these clips. ") + queryHelp, "QUERY");
        CLI::Option* split = text(train, "--split", request.split, "A data set's standard split, or 80-20", "NAME");
        text(train, "--test", request.test, "Test on these clips, and train on the others", "QUERY")->excludes(split);
        text(train, "--validation", request.validation,
             "Hold out these training clips, and keep the epoch best on them", "QUERY");
        text(train, "--teacher", request.teacher, "Distil this run's features", "RUN");
        text(train, "--init", request.init, "Start from this run's weights", "RUN");
        train
            ->add_option_function<std::uint32_t>(
                "--seed", [&request](std::uint32_t seed) { request.seed = seed; }, "0 unless given")
            ->type_name("N");
        texts(train, "--set", assignments_, "Change one of the settings below. Can be repeated")
            ->type_name("KEY=VALUE")
            ->allow_extra_args(false);
        train->add_flag("--resume", request.resume, "Continue the run from its last checkpoint");
        train->footer([] { return trainHelp().toStdString(); });
        train->get_formatter()->enable_footer_formatting(false);
    }

    void addRunCommands() {
        CLI::App* predict = addOnProject("predict", predictCommand, "Classify the project's clips, or other files");
        text(predict, "--run", arguments_.run, "A finished run", "NAME")->required();
        texts(predict, "FILE", arguments_.files, "Recordings, or folders of them. They are not imported");

        CLI::App* report = addOnProject("report", reportCommand, "Give a run's accuracy on its test clips, by class");
        text(report, "--run", arguments_.run, "A finished run", "NAME")->required();
    }

    CLI::App app_{"Kinelens, a workbench for action recognition.", "kinelens"};
    Arguments arguments_;
    QStringList windowPaths_;
    QStringList assignments_;
    Command command_ = nullptr;
};

} // namespace

std::variant<ExitCode, RunCommand, OpenWindow> parseCommandLine(int argc, char** argv, bool hasDisplay) {
    return CommandLine().parse(argc, argv, hasDisplay);
}

} // namespace kinelens
