#pragma once

#include "app/cli/commands.h"

#include <CLI/CLI.hpp>

namespace kinelens {

using Command = ExitCode (*)(const Arguments&);

inline constexpr const char* queryHelp = "Such as \"subject in (2,4) and class = writing\"";

inline CLI::Option* text(CLI::App* app, const std::string& name, QString& target, const std::string& help,
                         const std::string& type = "") {
    const auto store = [&target](const std::string& value) { target = QString::fromStdString(value); };
    return app->add_option_function<std::string>(name, store, help)->type_name(type);
}

inline CLI::Option* texts(CLI::App* app, const std::string& name, QStringList& target, const std::string& help) {
    const auto store = [&target](const std::vector<std::string>& values) {
        for (const std::string& value : values)
            target << QString::fromStdString(value);
    };
    return app->add_option_function<std::vector<std::string>>(name, store, help)->type_name("");
}

/// What can be typed, and where it goes once it is parsed.
struct Options {
    CLI::App app{"Kinelens, a workbench for action recognition.", "kinelens"};
    Arguments arguments;
    QStringList assignments;
    Command chosen = nullptr;

    CLI::App* add(const std::string& name, Command command, const std::string& help) {
        CLI::App* added = app.add_subcommand(name, help)->group("Commands")->usage("")->footer("");
        added->callback([this, command] { chosen = command; });
        added->add_flag("--json", arguments.json, "Print the result as one JSON value");
        return added;
    }

    CLI::App* addOnProject(const std::string& name, Command command, const std::string& help) {
        CLI::App* added = add(name, command, help);
        text(added, "PROJECT", arguments.project, "The project's folder")->required();
        return added;
    }
};

void addReadOptions(Options& options, CLI::App* app);
/// With `trains`, also those that only training has.
void addHardwareOptions(Options& options, CLI::App* app, bool trains);

void addPoseOptions(Options& options, CLI::App* app);

void addFileCommands(Options& options);
void addClipCommands(Options& options);
void addPoseCommands(Options& options);
void addAnnotationCommands(Options& options);
void addReviewCommands(Options& options);
void addTrainCommand(Options& options);
void addSweepCommand(Options& options);
void addBenchCommand(Options& options);
void addRunCommands(Options& options);
void addImportsOfRuns(Options& options);
void addStudyCommands(Options& options);
void addRenderCommand(Options& options);

/// For a shell: what the last word could become, after the others. With none it falls back on files.
QStringList completions(const CLI::App& app, QStringList words);

} // namespace kinelens
