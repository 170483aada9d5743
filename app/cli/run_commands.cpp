#include "actions/demo/demo.h"
#include "actions/predict.h"
#include "actions/report.h"
#include "actions/results/import_model.h"
#include "actions/results/import_scores.h"
#include "actions/train/train.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/parallel.h"
#include "core/store/clip_store.h"

namespace kinelens {
namespace {

QJsonObject toJson(const Tally& tally) {
    const auto [low, high] = tally.interval();
    return {{u"clips"_s, tally.clips},
            {u"correct"_s, tally.correct},
            {u"top1"_s, tally.clips > 0 ? QJsonValue(tally.accuracy()) : QJsonValue()},
            {u"interval"_s, QJsonArray{low, high}}};
}

QJsonObject toJson(const Report& report) {
    const Evaluation& evaluation = report.evaluation;
    QJsonArray classes;
    for (const auto& [actionClass, tally] : evaluation.classes) {
        QJsonObject entry = toJson(tally);
        entry[u"name"] = actionClass.name;
        classes << entry;
    }
    QJsonArray confusion;
    for (const QList<qint64>& row : evaluation.confusion)
        confusion << QJsonArray::fromVariantList({row.begin(), row.end()});

    QJsonObject json = toJson(evaluation.overall);
    json[u"run"] = report.run;
    json[u"recipe"] = report.record.recipe.toJson();
    json[u"parameters"] = report.record.parameters;
    QJsonArray parts;
    for (const RunPart& part : report.record.parts)
        parts << QJsonObject{{u"run"_s, part.run}, {u"weight"_s, part.weight}};
    json[u"parts"] = parts;
    json[u"classes"] = classes;
    json[u"confusion"] = confusion;
    json[u"relabelled"] = evaluation.relabelled;
    json[u"with_imported_labels"] = toJson(evaluation.withImportedLabels);
    json[u"notes"] = QJsonArray::fromStringList(report.record.notes);
    return json;
}

void printClasses(const Evaluation& evaluation) {
    QList<QStringList> rows{{u"class"_s, u"correct"_s, u"accuracy"_s, u"95% interval"_s, u"most often taken for"_s}};
    for (qsizetype index = 0; index < evaluation.classes.size(); ++index) {
        const auto& [actionClass, tally] = evaluation.classes[index];
        if (tally.clips == 0) continue;
        const qsizetype other = evaluation.mostConfusedWith(index);
        rows << QStringList{actionClass.name, u"%1 of %2"_s.arg(tally.correct).arg(tally.clips),
                            percent(tally.accuracy()),
                            percent(tally.interval().first) + u" to "_s + percent(tally.interval().second),
                            other < 0 ? QString()
                                      : evaluation.classes[other].actionClass.name +
                                            u" (%1)"_s.arg(evaluation.confusion[index][other])};
    }
    if (rows.size() > 1) printTable(rows);
}

void print(const Report& report, bool json) {
    if (json) {
        printJson(toJson(report));
        return;
    }
    printLine(u"Run %1: %2"_s.arg(report.run, report.record.describe()));
    printLine(u"Test accuracy: "_s + report.evaluation.overall.describe());
    if (report.evaluation.relabelled > 0) printLine(report.evaluation.describeRelabelling());
    printLine();
    printClasses(report.evaluation);
    if (!report.record.notes.isEmpty()) printLine(u'\n' + report.record.notes.join(u'\n'));
}

QJsonObject toJson(const Prediction& prediction) {
    QJsonArray top;
    for (const Guess& guess : prediction.guesses)
        top << QJsonObject{{u"class"_s, guess.actionClass.name}, {u"probability"_s, guess.probability}};
    return {{u"id"_s, prediction.id},
            {u"prediction"_s, prediction.guesses.first().actionClass.name},
            {u"confidence"_s, prediction.guesses.first().probability},
            {u"top"_s, top}};
}

} // namespace

ExitCode trainCommand(const Arguments& arguments) {
    if (!arguments.jobFolder.isEmpty()) return exportJobCommand(arguments, arguments.training);
    const Project project = Project::open(arguments.project);
    if (trainOnRanks(project, arguments, [&](JobContext& job, const Hardware& hardware) {
            train(project, arguments.training, job, hardware);
        }))
        print(report(project, arguments.training.run), arguments.json);
    return ExitCode::Done;
}

ExitCode fuseCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    ConsoleJob job;
    fuse(project, {.run = arguments.run, .parts = weighRuns(arguments.runs, arguments.weights)}, job);
    print(report(project, arguments.run), arguments.json);
    return ExitCode::Done;
}

ExitCode importScoresCommand(const Arguments& arguments) {
    const ScoresRequest request{arguments.run, arguments.file, arguments.labels, arguments.studying.classes,
                                arguments.studying.split};
    if (!Project::existsAt(arguments.project))
        describeScores({}, request); // so that a bad file leaves no empty project
    const Project project = Project::openOrCreate(arguments.project);
    ConsoleJob job;
    importScores(project, request, job);
    job.clearBar();
    print(report(project, arguments.run), arguments.json);
    return ExitCode::Done;
}

ExitCode importModelCommand(const Arguments& arguments) {
    const Project project = Project::openOrCreate(arguments.project);
    const StudyArguments& asked = arguments.studying;
    ConsoleJob job;
    importModel(project,
                {arguments.run, arguments.file, asked.classes, asked.input, arguments.reading.layout, asked.split},
                job);
    job.clearBar();
    print(report(project, arguments.run), arguments.json);
    return ExitCode::Done;
}

ExitCode runsCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const Catalog catalog = loadCatalog(project);
    QJsonArray json;
    QList<QStringList> rows{{u"run"_s, u"model"_s, u"state"_s, u"test accuracy"_s}};
    const QList<StoredRun> runs = StoredRun::all(project);
    std::vector<Tally> tallies(runs.size());
    parallelFor(runs.size(), [&](qsizetype index) {
        if (const StoredRun& run = runs[index]; run.state() == RunState::Finished)
            tallies[index] = evaluate(catalog, RunResults(run.record(), run.scores(), catalog)).overall;
    });
    for (const auto& [run, tally] : std::views::zip(runs, tallies)) {
        const bool finished = run.state() == RunState::Finished;
        QJsonObject entry = toJson(tally);
        entry[u"run"] = run.name();
        entry[u"model"] = run.model();
        entry[u"state"] = nameOf(run.state());
        json << entry;
        rows << QStringList{run.name(), run.model(), nameOf(run.state()), finished ? tally.describe() : QString()};
    }
    if (arguments.json)
        printJson(json);
    else
        printTable(rows);
    return ExitCode::Done;
}

ExitCode predictCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    ConsoleJob job;
    const Predictions all = arguments.files.isEmpty()
                                ? predictClips(project, arguments.run, job, arguments.hardware)
                                : predictFiles(project, arguments.run, arguments.files, arguments.reading, job,
                                               arguments.hardware, arguments.pose);
    job.clearBar();
    for (const QString& problem : all.problems)
        printMessage(u"problem: "_s + problem);

    QJsonArray json;
    QList<QStringList> rows{{arguments.files.isEmpty() ? u"id"_s : u"file"_s, u"prediction"_s, u"confidence"_s}};
    for (const Prediction& prediction : all.predictions) {
        const Guess& best = prediction.guesses.first();
        if (arguments.json)
            json << toJson(prediction);
        else
            rows << QStringList{prediction.id, best.actionClass.name, QString::number(best.probability, 'f', 2)};
    }
    if (arguments.json)
        printJson(json);
    else if (!all.predictions.isEmpty())
        printTable(rows);
    return all.problems.isEmpty() ? ExitCode::Done : ExitCode::Failed;
}

ExitCode reportCommand(const Arguments& arguments) {
    print(report(Project::open(arguments.project), arguments.run), arguments.json);
    return ExitCode::Done;
}

ExitCode demoCommand(const Arguments& arguments) {
    const Project project = openDemoProject(arguments.project);
    ConsoleJob job;
    importDemoData(project, job);
    Report last;
    for (const TrainRequest& request : demoRuns()) {
        train(project, request, job);
        last = report(project, request.run);
        job.note(u"The run %1 scores "_s.arg(inQuotes(request.run)) + last.evaluation.overall.describe() +
                 u" on synthetic clips."_s);
    }
    const QString hands = addDemoHands(project, job);
    job.clearBar();
    print(last, arguments.json);
    printMessage(demoHint(last.evaluation));
    printMessage(hands);
    printMessage(u"To watch its mistakes, open %1 in the window."_s.arg(project.folder()));
    return ExitCode::Done;
}

} // namespace kinelens
