#include "app/cli/options/options.h"

namespace kinelens {
namespace {

CLI::App* addOnClip(Options& options, const std::string& name, Command command, const std::string& help) {
    CLI::App* app = options.addOnProject(name, command, help);
    text(app, "CLIP", options.arguments.clip, "The clip's id")->required();
    return app;
}

} // namespace

void addClipCommands(Options& options) {
    CLI::App* import = options.addOnProject("import", importCommand,
                                            "Add recordings and annotations to a project, creating it if need be");
    texts(import, "PATH", options.arguments.files, "Recordings and annotations, or folders to search");
    text(import, "--pattern", options.arguments.pattern,
         "Takes labels and attributes from folders and names, as in \"{class}/{index}_{subject}_{*}\"", "P");
    text(import, "--labels", options.arguments.labels,
         "A CSV or .xlsx sheet with the columns clip and label, and perhaps start and end; or a file of annotations",
         "FILE");
    addReadOptions(options, import);

    ExportRequest& exporting = options.arguments.exporting;
    CLI::App* out = options.addOnProject("export", exportCommand, "Write a project's annotations, or a data set");
    text(out, "OUT", exporting.path, "A file or a folder, as the format needs")->required();
    text(out, "--format", exporting.format,
         exportFormats().names().join(u", ").toStdString() + ". By default the suffix's, else npy", "NAME");
    text(out, "--where", exporting.where, queryHelp, "QUERY");
    out->add_flag("--whole", exporting.whole, "Do not cut a data set's clips at their intervals");
    text(out, "--tier", exporting.tier, "Cut them at this tier's. By default the one that has most", "NAME");
    out->add_flag("--overwrite", exporting.overwrite, "Replace files that are there");

    CLI::App* list = options.addOnProject("list", listCommand, "List a project's clips");
    text(list, "--where", options.arguments.where, queryHelp, "QUERY");
    text(list, "--run", options.arguments.run, "Add this run's prediction, confidence and set", "NAME");

    CLI::App* label = addOnClip(options, "label", labelCommand, "Change a clip's label");
    text(label, "CLASS", options.arguments.className,
         "A class's name. A new one adds a class; \"\" takes the label away")
        ->required();
}

void addAnnotationCommands(Options& options) {
    AnnotationArguments& asked = options.arguments.annotating;
    CLI::App* mark = addOnClip(options, "mark", markCommand, "Add an interval or a point event to a clip");
    text(mark, "CLASS", options.arguments.className, "A class's name. A new one adds a class")->required();
    text(mark, "--from", asked.from, "Such as 62.5, 1:02.5, or 1875f for a frame", "TIME")->required();
    text(mark, "--to", asked.to, "Its end, or its last frame. Without one it is a point event", "TIME");
    text(mark, "--tier", asked.tier, "labels unless given", "NAME");
    text(mark, "--person", asked.person, "A name, or a number among a skeleton's people, from 1", "WHO");

    CLI::App* note = addOnClip(options, "note", noteCommand, "Set the note, flag or fields of a clip or an interval");
    texts(note, "VALUES", options.assignments, "note=TEXT, flagged=yes, or FIELD=VALUE. An empty value takes it away")
        ->required();
    text(note, "--interval", asked.interval, "One of the clip's, as list --json gives it", "ID");

    CLI::App* classes = options.addOnProject("classes", classesCommand, "List the classes, after any changes to them");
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
        options.addOnProject("fields", fieldsCommand, "List the typed fields, after adding, changing or removing one");
    CLI::Option* field = text(fields, "NAME", asked.field, "The field to add, change or remove");
    text(fields, "--type", asked.type, "choice, number or text", "TYPE")->needs(field);
    text(fields, "--choices", asked.choices, "Makes it a choice of these", "A,B")->needs(field);
    fields->add_flag("--remove", asked.remove, "Remove it. The values that were given stay")->needs(field);

    CLI::App* history =
        options.addOnProject("history", historyCommand, "List who changed what and when, the latest first");
    text(history, "--clip", options.arguments.clip, "Only this clip's edits", "ID");
    history->add_option("--last", asked.last, "This many. 50 unless given, and -1 for all")->type_name("N");
    options.addOnProject("revert", revertCommand, "Put back what some edits replaced")
        ->add_option("EDIT", asked.edits, "Their numbers in the history")
        ->type_name("")
        ->required();

    CLI::App* align = addOnClip(options, "align", alignCommand, "Line up one of a clip's streams with its first");
    text(align, "--stream", asked.stream, "The one to move, if there are several, such as skeleton", "ROLE");
    CLI::Option* by = text(align, "--by", asked.by, "motion (the default) or triggers", "WHAT")
                          ->check(CLI::IsMember({"motion", "triggers"}).description(""));
    align->add_option("--offset", asked.offset, "By hand: when it starts on the clip's clock")
        ->type_name("SECONDS")
        ->excludes(by);
    align->add_option("--rate", asked.rate, "By hand: how much faster its clock runs")->type_name("N")->excludes(by);
}

void addReviewCommands(Options& options) {
    AnnotationArguments& asked = options.arguments.annotating;
    CLI::App* propose = options.addOnProject("propose", proposeCommand,
                                             "Let a run propose labels for unlabelled clips, or intervals for takes");
    CLI::App* accept = options.addOnProject("accept", acceptCommand, "Accept proposals, or turn them down");
    CLI::App* queue = options.addOnProject("queue", queueCommand, "List the clips that would teach a run most, first");
    for (CLI::App* command : {propose, queue})
        text(command, "--run", options.arguments.run, "A finished run", "NAME")->required();
    for (CLI::App* command : {propose, accept})
        text(command, "--where", options.arguments.where, queryHelp, "QUERY");
    addHardwareOptions(options, propose, false);
    CLI::Option* least =
        accept->add_option("--least", asked.leastScore, "Only those with at least this score, from 0 to 1")
            ->type_name("SCORE");
    accept->add_flag("--reject", asked.remove, "Turn them down instead")->excludes(least);

    CLI::App* merge =
        options.addOnProject("merge", mergeCommand, "Bring in the edits of another copy, and give Cohen's kappa");
    text(merge, "OTHER", options.arguments.file, "The other copy's folder, which is only read")->required();
    merge->add_flag("--dry-run", asked.dryRun, "Only say what would happen, and how far they agree");
    CLI::App* settle =
        options.addOnProject("disagreements", disagreementsCommand, "List what a merge left open, or settle it");
    CLI::Option* take = text(settle, "--take", asked.take, "Settle for ours or theirs", "SIDE")
                            ->check(CLI::IsMember({"ours", "theirs"}).description(""));
    texts(settle, "ID", asked.disputes, "Those to settle. All unless given")->needs(take);
}

} // namespace kinelens
