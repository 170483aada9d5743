#include "app/cli/options/options.h"

namespace kinelens {
namespace {

void addClassOptions(Options& options, CLI::App* command) {
    StudyRequest& request = options.arguments.studying.request;
    text(command, "--where", options.arguments.where, queryHelp, "QUERY");
    text(command, "--class", request.forClass,
         "Show the evidence for this class, and not attention. Or one class of a pair", "NAME");
    text(command, "--not", request.againstClass, "Against this class, and not all others. Or the other of a pair",
         "NAME");
}

CLI::Option* addFindingOptions(Options& options, CLI::App* command) {
    StudyArguments& asked = options.arguments.studying;
    addClassOptions(options, command);
    text(command, "--vs", asked.request.versus, "The run to compare with", "NAME");
    text(command, "--by", asked.request.by,
         "For slices an attribute, length or tracking; for attention and deletion part or time; for map label, "
         "prediction or correct",
         "WHAT");
    command->add_option("--most", asked.request.most, "The clips to run, for deletion, or of each class for attention")
        ->type_name("N");
    command->get_formatter()->enable_footer_formatting(false);
    command->footer([] {
        QString help = u"Findings:"_s;
        for (const Finding& finding : findings())
            help += u"\n  "_s + finding.name.leftJustified(13) + finding.title;
        return help.toStdString();
    });
    return text(command, "FINDING", asked.finding, "One of those below");
}

} // namespace

void addStudyCommands(Options& options) {
    StudyArguments& asked = options.arguments.studying;
    CLI::App* table = options.addOnProject(
        "table", tableCommand, "Tabulate a finding: confused pairs, slices, two runs, wrong labels and more");
    addFindingOptions(options, table)->required();
    CLI::App* check = options.addOnProject("cross-check", crossCheckCommand,
                                           "Train a run again on folds, and rank its training labels by doubt");
    check->add_option("--folds", asked.folds, "4 unless given")->type_name("N");
    addHardwareOptions(options, check, true);
    for (CLI::App* command : {table, check}) {
        text(command, "-o,--output", options.arguments.output, "Write all rows to this .csv or .tex file", "OUT");
        command->add_option("--rows", asked.rows, "Print this many. 30 unless given, and -1 for all")->type_name("N");
    }
    CLI::App* explain = options.addOnProject(
        "explain", explainCommand, "Say what a run looked at in some clips, or score them with something hidden");
    texts(explain, "--clip", asked.clips, "Their ids")->type_name("ID");
    addClassOptions(options, explain);
    text(explain, "--hide", asked.hidden, "Such as \"left hand, 1-2.5s, area 0 0 0.5 1\"", "WHAT");
    text(explain, "-o,--output", options.arguments.output, "Write every layer's arrays to this .npz file", "OUT");
    for (CLI::App* command : {table, check, explain})
        text(command, "--run", options.arguments.run, "A finished run", "NAME")->required();
}

void addRenderCommand(Options& options) {
    StudyArguments& asked = options.arguments.studying;
    CLI::App* render =
        options.addOnProject("render", renderCommand, "Draw a finding's chart, or clips as a picture or a film");
    text(render, "--run", options.arguments.run, "A finished run", "NAME");
    text(render, "-o,--output", options.arguments.output, "For a chart .svg, .pdf or .png; for clips .png or .mp4",
         "OUT")
        ->required();
    addFindingOptions(options, render);
    render->add_option("--size", asked.size, "Of the chart, or of each view")
        ->delimiter('x')
        ->type_name("WxH")
        ->check(CLI::Range(32, 4000).description(""));
    render->add_flag("--dark", asked.dark, "In the dark theme");
    const std::string group = "For clips";
    texts(render, "--clip", asked.clips, "Their ids. Several stand side by side, and play in step")
        ->type_name("ID")
        ->group(group);
    texts(render, "--view", asked.views, "Any of skeleton, video, flow, events and hands")
        ->type_name("NAME")
        ->group(group);
    render->add_flag("--nearest", asked.withNearest, "Add the nearest correct clips of its label and its prediction")
        ->group(group);
    render->add_option("--frame", options.arguments.writing.frame, "For a picture. The middle one unless given")
        ->type_name("N")
        ->group(group);
    render->add_flag("--graph", asked.graph, "Show the graph")->group(group);
    render->add_flag("--trails", asked.trails, "Show the joints' trails")->group(group);
    text(render, "--hide", asked.hidden, "Leave out what explain --hide would", "WHAT")->group(group);
}

} // namespace kinelens
