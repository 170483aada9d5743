#include "app/cli/command_line.h"

#include "actions/demo/demo.h"
#include "app/cli/console.h"
#include "app/cli/train_help.h"

#include "models/events/event_models.h"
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
        addFileCommands();
        addClipCommands();
        addAnnotationCommands();
        addReviewCommands();
        addTrainCommand();
        addSweepCommand();
        addRunCommands();
        addImportsOfRuns();
        addStudyCommands();
        addRenderCommand();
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
            if (!assignment.contains(u'=')) refuse(u"Expected KEY=VALUE, not %1."_s.arg(inQuotes(assignment)));
            arguments_.values[assignment.section(u'=', 0, 0).trimmed()] = assignment.section(u'=', 1);
        }
        arguments_.training.settings = arguments_.values;
        if (command_ == reportCommand && !arguments_.output.isEmpty()) command_ = htmlReportCommand;
        return RunCommand{command_, arguments_, command_ == renderCommand || command_ == htmlReportCommand};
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

    void addReadOptions(CLI::App* app) {
        ReadOptions& options = arguments_.reading;
        const std::string group = "What a file may not say";
        text(app, "--layout", options.layout, "The joints and bones: a layout's name, or its JSON file", "NAME")
            ->group(group);
        text(app, "--up", options.up, "The axis that points up, such as z or -y", "AXIS")->group(group);
        text(app, "--axes", options.axes, "An array's order: N clips, M people, T frames, V joints, C coordinates",
             "NCTVM")
            ->group(group);
        app->add_option("--fps", options.framesPerSecond, "Frames a second, of poses and folders of images")
            ->type_name("N")
            ->group(group);
        app->add_option("--flow-bound", options.flowBound,
                        "The pixels at the ends of denseflow's images. 20 unless given")
            ->type_name("N")
            ->group(group);
        text(app, "--columns", options.columns,
             "The order in a table of events. _ passes over a column, and -p says that 1 is OFF", "t,x,y,p")
            ->group(group);
        text(app, "--time-unit", options.timeUnit, "Of a table of events: s, ms, us or ns", "UNIT")->group(group);
        text(app, "--sensor", options.sensor, "An event camera's size in pixels", "WxH")->group(group);
        app->add_option("--turn", options.turnDegrees, "Degrees clockwise that bring an event camera upright")
            ->type_name("90|180|270")
            ->group(group);
    }

    CLI::App* addOnFile(const std::string& name, Command command, const std::string& help) {
        CLI::App* app = add(name, command, help);
        text(app, "FILE", arguments_.file, "A recording")->required();
        text(app, "--clip", arguments_.clip, "Which, if the file holds several", "NAME");
        addReadOptions(app);
        return app;
    }

    void addFileCommands() {
        CLI::App* demo =
            add("demo", demoCommand, "Train a teacher and a student on synthetic clips, and show the result");
        text(demo, "DIR", arguments_.project, "Where to keep the demo's project");
        demo->add_flag("--no-window", arguments_.noWindow, "Print the report, even if there is a display");

        addOnFile("info", infoCommand, "Say what a file holds");
        CLI::App* convert = addOnFile("convert", convertCommand, "Write a recording in another format");
        text(convert, "OUT", arguments_.output,
             "A .npy or .png file; for skeletons also .csv or .pkl, for video .mp4, for events .csv, .h5 or .aedat4, "
             "and for flow .flo")
            ->required();
        convert->add_option("--frame", arguments_.writing.frame, "Only this frame, counted from 0")->type_name("N");
        convert->add_flag("--upright", arguments_.writing.upright,
                          "As the window shows it: events flipped and turned before any crop, a video's pixels square");
        addEventOptions(convert);
        addFlowCommand();
    }

    void addFlowCommand() {
        FlowRequest& request = arguments_.flow;
        CLI::App* flow = add("flow", flowCommand, "Compute TV-L1 optical flow");
        texts(flow, "INPUT", request.inputs, "Two pictures, or one video")->required();
        text(flow, "-o,--output", request.output, "For pictures a .flo or .png file; for a video a folder", "OUT")
            ->required();
        const std::string group = "For a video";
        text(flow, "--format", request.format, "denseflow (the default) or flo", "NAME")->group(group);
        flow->add_option("--flow-bound", request.bound, "The pixels at the ends of denseflow's images. 20 unless given")
            ->type_name("N")
            ->check(CLI::Range(0.01, 10'000.0).description(""))
            ->group(group);
        flow->add_option("--short-side", request.shortSide, "Scale the video to this many pixels first")
            ->type_name("N")
            ->check(CLI::Range(8, 8192).description(""))
            ->group(group);
        flow->add_flag("--overwrite", request.overwrite, "Replace the flow that is in the folder")->group(group);
    }

    void addEventOptions(CLI::App* convert) {
        const std::string group = "For events";
        WriteOptions& writing = arguments_.writing;
        const CLI::Range seconds(0.0, 1e9);
        convert->add_option("--from", arguments_.fromSeconds, "Start this long after the first event")
            ->type_name("SECONDS")
            ->check(seconds.description(""))
            ->group(group);
        convert->add_option("--to", arguments_.toSeconds, "End before this long after the first event")
            ->type_name("SECONDS")
            ->check(seconds.description(""))
            ->group(group);
        convert
            ->add_option_function<std::array<std::uint16_t, 4>>(
                "--crop", [&writing](const auto& box) { writing.crop = QRect(box[0], box[1], box[2], box[3]); },
                "Keep these pixels, counted anew from their corner")
            ->delimiter(',')
            ->type_name("X,Y,W,H")
            ->group(group);
        for (const Setting& filter : noiseSettings())
            convert
                ->add_option_function<std::string>(
                    "--" + QString(filter.name).replace(u'_', u'-').toStdString(),
                    [&writing, filter](const std::string& value) {
                        writing.filters[filter.name] = filter.parse(QString::fromStdString(value));
                    },
                    filter.help.toStdString())
                ->type_name("N")
                ->group(group);
    }

    void addClipCommands() {
        CLI::App* import = addOnProject("import", importCommand,
                                        "Add recordings and annotations to a project, creating it if need be");
        texts(import, "PATH", arguments_.files, "Recordings and annotations, or folders to search");
        text(import, "--pattern", arguments_.pattern,
             "Takes labels and attributes from folders and names, as in \"{class}/{index}_{subject}_{*}\"", "P");
        text(
            import, "--labels", arguments_.labels,
            "A CSV or .xlsx sheet with the columns clip and label, and perhaps start and end; or a file of annotations",
            "FILE");
        addReadOptions(import);

        ExportRequest& exporting = arguments_.exporting;
        CLI::App* out = addOnProject("export", exportCommand, "Write a project's annotations, or a data set");
        text(out, "OUT", exporting.path, "A file or a folder, as the format needs")->required();
        text(out, "--format", exporting.format,
             exportFormats().names().join(u", ").toStdString() + ". By default the suffix's, else npy", "NAME");
        text(out, "--where", exporting.where, queryHelp, "QUERY");
        out->add_flag("--whole", exporting.whole, "Do not cut a data set's clips at their intervals");
        text(out, "--tier", exporting.tier, "Cut them at this tier's. By default the one that has most", "NAME");
        out->add_flag("--overwrite", exporting.overwrite, "Replace files that are there");

        CLI::App* list = addOnProject("list", listCommand, "List a project's clips");
        text(list, "--where", arguments_.where, queryHelp, "QUERY");
        text(list, "--run", arguments_.run, "Add this run's prediction, confidence and set", "NAME");

        CLI::App* label = addOnClip("label", labelCommand, "Change a clip's label");
        text(label, "CLASS", arguments_.className, "A class's name. A new one adds a class; \"\" takes the label away")
            ->required();
    }

    CLI::App* addOnClip(const std::string& name, Command command, const std::string& help) {
        CLI::App* app = addOnProject(name, command, help);
        text(app, "CLIP", arguments_.clip, "The clip's id")->required();
        return app;
    }

    void addAnnotationCommands() {
        AnnotationArguments& asked = arguments_.annotating;
        CLI::App* mark = addOnClip("mark", markCommand, "Add an interval or a point event to a clip");
        text(mark, "CLASS", arguments_.className, "A class's name. A new one adds a class")->required();
        text(mark, "--from", asked.from, "Such as 62.5, 1:02.5, or 1875f for a frame", "TIME")->required();
        text(mark, "--to", asked.to, "Its end, or its last frame. Without one it is a point event", "TIME");
        text(mark, "--tier", asked.tier, "labels unless given", "NAME");
        text(mark, "--person", asked.person, "A name, or a number among a skeleton's people, from 1", "WHO");

        CLI::App* note = addOnClip("note", noteCommand, "Set the note, flag or fields of a clip or an interval");
        texts(note, "VALUES", assignments_, "note=TEXT, flagged=yes, or FIELD=VALUE. An empty value takes it away")
            ->required();
        text(note, "--interval", asked.interval, "One of the clip's, as list --json gives it", "ID");

        CLI::App* classes = addOnProject("classes", classesCommand, "List the classes, after any changes to them");
        texts(classes, "--add", asked.added, "Add these classes")->type_name("NAME");
        const auto addClassEdit = [&](const char* option, ClassPart part, const char* value, const char* help) {
            classes
                ->add_option_function<std::array<std::string, 2>>(
                    option,
                    [&asked, part](const auto& pair) {
                        asked.classEdits.emplaceBack(QString::fromStdString(pair[0]), part,
                                                     QString::fromStdString(pair[1]));
                    },
                    help)
                ->type_name(std::string("CLASS ") + value)
                ->trigger_on_parse();
        };
        addClassEdit("--rename", ClassPart::Name, "NAME", "Give a class another name");
        addClassEdit("--merge", ClassPart::MergedInto, "INTO", "Make a class part of another");
        addClassEdit("--colour", ClassPart::Colour, "COLOUR", "Such as #0072b2 or teal");
        addClassEdit("--key", ClassPart::Key, "KEY", "A letter or digit that gives the class in the window");

        CLI::App* fields =
            addOnProject("fields", fieldsCommand, "List the typed fields, after adding, changing or removing one");
        CLI::Option* field = text(fields, "NAME", asked.field, "The field to add, change or remove");
        text(fields, "--type", asked.type, "choice, number or text", "TYPE")->needs(field);
        text(fields, "--choices", asked.choices, "Makes it a choice of these", "A,B")->needs(field);
        fields->add_flag("--remove", asked.remove, "Remove it. The values that were given stay")->needs(field);

        CLI::App* history = addOnProject("history", historyCommand, "List who changed what and when, the latest first");
        text(history, "--clip", arguments_.clip, "Only this clip's edits", "ID");
        history->add_option("--last", asked.last, "This many. 50 unless given, and -1 for all")->type_name("N");
        addOnProject("revert", revertCommand, "Put back what some edits replaced")
            ->add_option("EDIT", asked.edits, "Their numbers in the history")
            ->type_name("")
            ->required();

        CLI::App* align = addOnClip("align", alignCommand, "Line up one of a clip's streams with its first");
        text(align, "--stream", asked.stream, "The one to move, if there are several, such as skeleton", "ROLE");
        CLI::Option* by = text(align, "--by", asked.by, "motion (the default) or triggers", "WHAT")
                              ->check(CLI::IsMember({"motion", "triggers"}).description(""));
        align->add_option("--offset", asked.offset, "By hand: when it starts on the clip's clock")
            ->type_name("SECONDS")
            ->excludes(by);
        align->add_option("--rate", asked.rate, "By hand: how much faster its clock runs")
            ->type_name("N")
            ->excludes(by);
    }

    void addReviewCommands() {
        AnnotationArguments& asked = arguments_.annotating;
        CLI::App* propose = addOnProject("propose", proposeCommand,
                                         "Let a run propose labels for unlabelled clips, or intervals for takes");
        CLI::App* accept = addOnProject("accept", acceptCommand, "Accept proposals, or turn them down");
        CLI::App* queue = addOnProject("queue", queueCommand, "List the clips that would teach a run most, first");
        for (CLI::App* command : {propose, queue})
            text(command, "--run", arguments_.run, "A finished run", "NAME")->required();
        for (CLI::App* command : {propose, accept})
            text(command, "--where", arguments_.where, queryHelp, "QUERY");
        CLI::Option* least =
            accept->add_option("--least", asked.leastScore, "Only those with at least this score, from 0 to 1")
                ->type_name("SCORE");
        accept->add_flag("--reject", asked.remove, "Turn them down instead")->excludes(least);

        CLI::App* merge =
            addOnProject("merge", mergeCommand, "Bring in the edits of another copy, and give Cohen's kappa");
        text(merge, "OTHER", arguments_.file, "The other copy's folder, which is only read")->required();
        merge->add_flag("--dry-run", asked.dryRun, "Only say what would happen, and how far they agree");
        CLI::App* settle =
            addOnProject("disagreements", disagreementsCommand, "List what a merge left open, or settle it");
        CLI::Option* take = text(settle, "--take", asked.take, "Settle for ours or theirs", "SIDE")
                                ->check(CLI::IsMember({"ours", "theirs"}).description(""));
        texts(settle, "ID", asked.disputes, "Those to settle. All unless given")->needs(take);
    }

    void addTrainCommand() {
        CLI::App* train = addOnProject("train", trainCommand, "Train a model, and report its test accuracy");
        text(train, "--run", arguments_.training.run, "A name for the run", "NAME")->required();
        addRecipeOptions(train);
        train->add_flag("--resume", arguments_.training.resume, "Continue the run from its last checkpoint");
        train->footer([] { return trainHelp().toStdString(); });
    }

    void addSweepCommand() {
        SweepRequest& request = arguments_.sweeping;
        CLI::App* sweep =
            addOnProject("sweep", sweepCommand, "Train over settings, seeds and folds, and tabulate the means");
        text(sweep, "--name", request.name, "A name for the sweep", "NAME")->required();
        text(sweep, "--compare", request.comparison, "One of the comparisons below, or a file like one", "NAME");
        texts(sweep, "--vary", request.varied,
              "Try each value of a setting, or of model, input or preset. Can be repeated")
            ->type_name("KEY=A,B")
            ->allow_extra_args(false);
        sweep->add_option("--seeds", request.seeds, "How many seeds, from --seed on. 1 unless given")->type_name("N");
        text(sweep, "--folds", request.folds, "Run each of this many folds, or \"subjects\" to leave each one out",
             "K");
        text(sweep, "--on", request.on,
             "Judge on held-out training subjects (held-out, the default), on the split's test clips (test), or on "
             "folds of all clips (all)",
             "WHAT");
        text(sweep, "--csv", arguments_.output, "Also write the table here, as CSV or, for a .tex file, as LaTeX",
             "FILE");
        addRecipeOptions(sweep);
        sweep->add_flag("--resume", request.resume, "Continue the sweep, or print its table again");
        sweep->footer([] { return sweepHelp().toStdString(); });
    }

    void addRecipeOptions(CLI::App* train) {
        TrainRequest& request = arguments_.training;
        text(train, "--model", request.model, "One of the models that train --help lists", "M");
        text(train, "--preset", request.preset, "quick (the default), paper or best", "NAME");
        text(train, "--input", request.input, "One of the model's inputs", "NAME");
        text(train, "--where", request.where, std::string("Use only these clips. ") + queryHelp, "QUERY");
        CLI::Option* split = text(train, "--split", request.split, "A data set's standard split, or 80-20", "NAME");
        text(train, "--test", request.test, "Test on these clips, and train on the others", "QUERY")->excludes(split);
        text(train, "--validation", request.validation,
             "Hold out these training clips, and keep the epoch best on them", "QUERY");
        text(train, "--samples", request.samples, "clips or intervals. By default clips, if any has a label", "WHAT");
        text(train, "--tier", request.tier, "Of those intervals. By default the one that has most", "NAME");
        text(train, "--teacher", request.teacher, "Distil this run's features", "RUN");
        text(train, "--init", request.init, "Start from this run's weights", "RUN");
        train
            ->add_option_function<std::uint32_t>(
                "--seed", [&request](std::uint32_t seed) { request.seed = seed; }, "0 unless given")
            ->type_name("N");
        texts(train, "--set", assignments_, "Change one of the model's settings. Can be repeated")
            ->type_name("KEY=VALUE")
            ->allow_extra_args(false);
        train->get_formatter()->enable_footer_formatting(false);
    }

    void addRunCommands() {
        CLI::App* predict = addOnProject("predict", predictCommand, "Classify the project's clips, or other files");
        text(predict, "--run", arguments_.run, "A finished run", "NAME")->required();
        texts(predict, "FILE", arguments_.files, "Recordings, or folders of them. They are not imported");
        addReadOptions(predict);

        CLI::App* fuse = addOnProject("fuse", fuseCommand, "Sum several runs' logits into a new run");
        texts(fuse, "RUN", arguments_.runs, "Finished runs with the same classes")->required();
        text(fuse, "--run", arguments_.run, "A name for the fusion", "NAME")->required();
        text(fuse, "--weights", arguments_.weights, "One for each run. 1 unless given", "1,2");

        addOnProject("runs", runsCommand, "List a project's runs, with their test accuracy");

        CLI::App* report = addOnProject("report", reportCommand, "Give a run's accuracy on its test clips, by class");
        text(report, "--run", arguments_.run, "A finished run", "NAME")->required();
        CLI::Option* html =
            text(report, "--html", arguments_.output, "Also write a page with charts and moving examples", "OUT");
        text(report, "--vs", arguments_.studying.request.versus, "On that page, compare it with this run", "NAME")
            ->needs(html);
    }

    void addImportsOfRuns() {
        StudyArguments& asked = arguments_.studying;
        CLI::App* scores = addOnProject("import-scores", importScoresCommand,
                                        "Add another program's scores as a run. It needs no recordings");
        text(scores, "FILE", arguments_.file, "A pickle, CSV, .npy, .npz or HDF5 file")->required();
        text(scores, "--labels", arguments_.labels,
             "The rows' names, labels or both: a label pickle, pyskl's annotations, an array or a list", "FILE");
        text(scores, "--split", asked.split, "Of pyskl's annotations, if several have as many clips", "NAME");
        CLI::App* model =
            addOnProject("import-model", importModelCommand, "Add a published skeleton network's checkpoint as a run");
        text(model, "FILE", arguments_.file, "A .pth or .pt file, which is read as data")->required();
        text(model, "--input", asked.input, "joint, bone, joint-motion or bone-motion. By default as its name says",
             "NAME");
        text(model, "--layout", arguments_.reading.layout, "Its joints. By default by their number", "NAME");
        text(model, "--split", asked.split, "The one that it was trained on. By default as its path says", "NAME");
        for (CLI::App* command : {scores, model}) {
            text(command, "--run", arguments_.run, "A name for the run", "NAME")->required();
            text(command, "--classes", asked.classes,
                 "Its outputs' classes: a file of names, or a data set such as ntu120", "FILE");
        }
    }

    void addClassOptions(CLI::App* command) {
        StudyRequest& request = arguments_.studying.request;
        text(command, "--where", arguments_.where, queryHelp, "QUERY");
        text(command, "--class", request.forClass,
             "Show the evidence for this class, and not attention. Or one class of a pair", "NAME");
        text(command, "--not", request.againstClass, "Against this class, and not all others. Or the other of a pair",
             "NAME");
    }

    CLI::Option* addFindingOptions(CLI::App* command) {
        StudyArguments& asked = arguments_.studying;
        addClassOptions(command);
        text(command, "--vs", asked.request.versus, "The run to compare with", "NAME");
        text(command, "--by", asked.request.by,
             "For slices an attribute, length or tracking; for attention and deletion part or time; for map label, "
             "prediction or correct",
             "WHAT");
        command
            ->add_option("--most", asked.request.most, "The clips to run, for deletion, or of each class for attention")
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

    void addStudyCommands() {
        StudyArguments& asked = arguments_.studying;
        CLI::App* table = addOnProject("table", tableCommand,
                                       "Tabulate a finding: confused pairs, slices, two runs, wrong labels and more");
        addFindingOptions(table)->required();
        CLI::App* check = addOnProject("cross-check", crossCheckCommand,
                                       "Train a run again on folds, and rank its training labels by doubt");
        check->add_option("--folds", asked.folds, "4 unless given")->type_name("N");
        for (CLI::App* command : {table, check}) {
            text(command, "-o,--output", arguments_.output, "Write all rows to this .csv or .tex file", "OUT");
            command->add_option("--rows", asked.rows, "Print this many. 30 unless given, and -1 for all")
                ->type_name("N");
        }
        CLI::App* explain = addOnProject("explain", explainCommand,
                                         "Say what a run looked at in some clips, or score them with something hidden");
        texts(explain, "--clip", asked.clips, "Their ids")->type_name("ID");
        addClassOptions(explain);
        text(explain, "--hide", asked.hidden, "Such as \"left hand, 1-2.5s, area 0 0 0.5 1\"", "WHAT");
        text(explain, "-o,--output", arguments_.output, "Write every layer's arrays to this .npz file", "OUT");
        for (CLI::App* command : {table, check, explain})
            text(command, "--run", arguments_.run, "A finished run", "NAME")->required();
    }

    void addRenderCommand() {
        StudyArguments& asked = arguments_.studying;
        CLI::App* render =
            addOnProject("render", renderCommand, "Draw a finding's chart, or clips as a picture or a film");
        text(render, "--run", arguments_.run, "A finished run", "NAME");
        text(render, "-o,--output", arguments_.output, "For a chart .svg, .pdf or .png; for clips .png or .mp4", "OUT")
            ->required();
        addFindingOptions(render);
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
        render
            ->add_flag("--nearest", asked.withNearest, "Add the nearest correct clips of its label and its prediction")
            ->group(group);
        render->add_option("--frame", arguments_.writing.frame, "For a picture. The middle one unless given")
            ->type_name("N")
            ->group(group);
        render->add_flag("--graph", asked.graph, "Show the graph")->group(group);
        render->add_flag("--trails", asked.trails, "Show the joints' trails")->group(group);
        text(render, "--hide", asked.hidden, "Leave out what explain --hide would", "WHAT")->group(group);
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
