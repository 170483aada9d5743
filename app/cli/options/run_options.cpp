#include "app/cli/options/options.h"
#include "app/cli/train_help.h"
#include "models/model.h"

namespace kinelens {
namespace {

void addRecipeOptions(Options& options, CLI::App* train) {
    TrainRequest& request = options.arguments.training;
    text(train, "--model", request.model, "One of the models that train --help lists", "M");
    text(train, "--preset", request.preset, "quick (the default), paper or best", "NAME");
    text(train, "--input", request.input, "One of the model's inputs", "NAME");
    text(train, "--where", request.where, std::string("Use only these clips. ") + queryHelp, "QUERY");
    CLI::Option* split = text(train, "--split", request.split, "A data set's standard split, or 80-20", "NAME");
    text(train, "--test", request.test, "Test on these clips, and train on the others", "QUERY")->excludes(split);
    text(train, "--validation", request.validation, "Hold out these training clips, and keep the epoch best on them",
         "QUERY");
    text(train, "--samples", request.samples, "clips or intervals. By default clips, if any has a label", "WHAT");
    text(train, "--tier", request.tier, "Of those intervals. By default the one that has most", "NAME");
    text(train, "--teacher", request.teacher, "Distil this run's features", "RUN");
    text(train, "--init", request.init, "Start from this run's weights", "RUN");
    train
        ->add_option_function<std::uint32_t>(
            "--seed", [&request](std::uint32_t seed) { request.seed = seed; }, "0 unless given")
        ->type_name("N");
    texts(train, "--set", options.assignments, "Change one of the model's settings. Can be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    addHardwareOptions(options, train, true);
    text(train, "--export", options.arguments.jobFolder,
         "Do not train here: write a folder for a cluster, with the data and a Slurm script", "FOLDER")
        ->group("Where it runs");
    train->get_formatter()->enable_footer_formatting(false);
}

} // namespace

void addHardwareOptions(Options& options, CLI::App* app, bool trains) {
    Hardware& hardware = options.arguments.hardware;
    const std::string group = "Where it runs";
    text(app, "--device", hardware.device, "auto (the default: a GPU if there is one), cpu, cuda or cuda:N", "NAME")
        ->group(group);
    app->add_option("--at-once", hardware.atOnce, "Pass a batch through this many clips at a time, to save memory")
        ->type_name("N")
        ->check(CLI::Range(1, 4096).description(""))
        ->group(group);
    if (trains)
        app->add_flag("--full-precision", hardware.fullPrecision,
                      "On a GPU, train in float32 and not in mixed precision")
            ->group(group);
}

void addTrainCommand(Options& options) {
    CLI::App* train = options.addOnProject("train", trainCommand, "Train a model, and report its test accuracy");
    text(train, "--run", options.arguments.training.run, "A name for the run", "NAME")->required();
    addRecipeOptions(options, train);
    train->add_flag("--resume", options.arguments.training.resume, "Continue the run from its last checkpoint");
    train->footer([] { return trainHelp().toStdString(); });
}

void addSweepCommand(Options& options) {
    SweepRequest& request = options.arguments.sweeping;
    CLI::App* sweep =
        options.addOnProject("sweep", sweepCommand, "Train over settings, seeds and folds, and tabulate the means");
    text(sweep, "--name", request.name, "A name for the sweep", "NAME")->required();
    text(sweep, "--compare", request.comparison, "One of the comparisons below, or a file like one", "NAME");
    texts(sweep, "--vary", request.varied, "Try each value of a setting, or of model, input or preset. Can be repeated")
        ->type_name("KEY=A,B")
        ->allow_extra_args(false);
    sweep->add_option("--seeds", request.seeds, "How many seeds, from --seed on. 1 unless given")->type_name("N");
    text(sweep, "--folds", request.folds, "Run each of this many folds, or \"subjects\" to leave each one out", "K");
    text(sweep, "--on", request.on,
         "Judge on held-out training subjects (held-out, the default), on the split's test clips (test), or on "
         "folds of all clips (all)",
         "WHAT");
    text(sweep, "--csv", options.arguments.output, "Also write the table here, as CSV or, for a .tex file, as LaTeX",
         "FILE");
    addRecipeOptions(options, sweep);
    sweep->add_flag("--resume", request.resume, "Continue the sweep, or print its table again");
    sweep->footer([] { return sweepHelp().toStdString(); });
}

void addBenchCommand(Options& options) {
    BenchRequest& request = options.arguments.bench;
    CLI::App* bench = options.add("bench", benchCommand, "Time a model's training and inference on this machine");
    text(bench, "--model", request.model, models().names().join(u", ").toStdString(), "NAME")->required();
    text(bench, "--preset", request.preset, presetNames().join(u", ").toStdString(), "NAME");
    texts(bench, "--set", options.assignments, "A setting, as for train")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    bench->add_option("--pairs", request.pairs, "The share of skeleton clips with two people. NTU-60's unless given")
        ->type_name("SHARE")
        ->check(CLI::Range(0.0, 1.0).description(""));
    bench->add_option("--steps", request.steps, "The quickest of so many counts")
        ->type_name("N")
        ->check(CLI::Range(1, 10'000).description(""))
        ->capture_default_str();
    addHardwareOptions(options, bench, true);
}

void addRunCommands(Options& options) {
    CLI::App* predict = options.addOnProject("predict", predictCommand, "Classify the project's clips, or other files");
    text(predict, "--run", options.arguments.run, "A finished run", "NAME")->required();
    texts(predict, "FILE", options.arguments.files, "Recordings, or folders of them. They are not imported");
    addReadOptions(options, predict);
    addPoseOptions(options, predict);
    addHardwareOptions(options, predict, false);

    CLI::App* fuse = options.addOnProject("fuse", fuseCommand, "Sum several runs' logits into a new run");
    texts(fuse, "RUN", options.arguments.runs, "Finished runs with the same classes")->required();
    text(fuse, "--run", options.arguments.run, "A name for the fusion", "NAME")->required();
    text(fuse, "--weights", options.arguments.weights, "One for each run. 1 unless given", "1,2");

    options.addOnProject("runs", runsCommand, "List a project's runs, with their test accuracy");

    CLI::App* report =
        options.addOnProject("report", reportCommand, "Give a run's accuracy on its test clips, by class");
    text(report, "--run", options.arguments.run, "A finished run", "NAME")->required();
    CLI::Option* html =
        text(report, "--html", options.arguments.output, "Also write a page with charts and moving examples", "OUT");
    text(report, "--vs", options.arguments.studying.request.versus, "On that page, compare it with this run", "NAME")
        ->needs(html);
}

void addImportsOfRuns(Options& options) {
    StudyArguments& asked = options.arguments.studying;
    CLI::App* scores = options.addOnProject("import-scores", importScoresCommand,
                                            "Add another program's scores as a run. It needs no recordings");
    text(scores, "FILE", options.arguments.file, "A pickle, CSV, .npy, .npz or HDF5 file")->required();
    text(scores, "--labels", options.arguments.labels,
         "The rows' names, labels or both: a label pickle, pyskl's annotations, an array or a list", "FILE");
    text(scores, "--split", asked.split, "Of pyskl's annotations, if several have as many clips", "NAME");
    CLI::App* runs = options.addOnProject("import-runs", importRunsCommand,
                                          "Bring back the runs of a folder that was exported for a cluster");
    text(runs, "FOLDER", options.arguments.jobFolder, "That folder, or another copy of the project")->required();
    CLI::App* model = options.addOnProject("import-model", importModelCommand,
                                           "Add a published skeleton network's checkpoint as a run");
    text(model, "FILE", options.arguments.file, "A .pth or .pt file, which is read as data")->required();
    text(model, "--input", asked.input, "joint, bone, joint-motion or bone-motion. By default as its name says",
         "NAME");
    text(model, "--layout", options.arguments.reading.layout, "Its joints. By default by their number", "NAME");
    text(model, "--split", asked.split, "The one that it was trained on. By default as its path says", "NAME");
    for (CLI::App* command : {scores, model}) {
        text(command, "--run", options.arguments.run, "A name for the run", "NAME")->required();
        text(command, "--classes", asked.classes, "Its outputs' classes: a file of names, or a data set such as ntu120",
             "FILE");
    }
}

} // namespace kinelens
