#include "actions/explain/explain.h"
#include "actions/findings/faults.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/files.h"
#include "core/store/clip_store.h"
#include "widgets/common/theme.h"
#include "widgets/figures/chart_file.h"
#include "widgets/figures/html_report.h"
#include "widgets/figures/render_clips.h"
#include "widgets/figures/study_chart.h"

namespace kinelens {
namespace {

StudyRequest requestOf(const Arguments& arguments) {
    StudyRequest request = arguments.studying.request;
    request.run = arguments.run;
    request.where = arguments.where;
    return request;
}

/// Before any work is done. What was imported is never written over.
void checkOutput(const Project& project, const QString& path, const QStringList& suffixes) {
    const QFileInfo output(path);
    if (!path.isEmpty() && !suffixes.contains(output.suffix().toLower()))
        refuse(u"The name of the file to write must end in .%1, unlike %2."_s.arg(suffixes.join(u", ."), path));
    if (!output.exists()) return;
    QStringList sources;
    for (const Clip& clip : loadCatalog(project).clips())
        for (const StreamInfo& stream : clip.streams)
            sources << stream.source.path;
    for (const StoredRun& run : StoredRun::all(project))
        if (run.model() == scoresModelName)
            sources << run.record().inputShape.value(u"files").toVariant().toStringList();
    // One of several recordings in a file has its name after the file's.
    const QString own = output.canonicalFilePath();
    for (const QString& source : std::as_const(sources))
        if (source.contains(output.fileName()) && (QFileInfo(source) == output || source.startsWith(own + u'/')))
            refuse(u"That would write over %1, which the project was imported from."_s.arg(path));
}

void print(const Table& table, const Arguments& arguments) {
    if (!arguments.output.isEmpty()) table.save(arguments.output);
    if (arguments.json) {
        printJson(table.toJson());
        return;
    }
    const qint64 most = arguments.studying.rows;
    if (arguments.output.isEmpty() && !table.rows.isEmpty()) printTable(table.texts().mid(0, most < 0 ? -1 : most + 1));
    if (arguments.output.isEmpty() && most >= 0 && table.rows.size() > most)
        printMessage(u"These are the first %1 of %2. --rows -1 prints all."_s.arg(
            QString::number(most), counted(table.rows.size(), u"row"_s)));
    if (!table.note.isEmpty()) printLine(table.note);
}

QJsonObject toJson(const ExplainedClip& explained) {
    QJsonObject json{{u"id"_s, explained.clip}, {u"measure"_s, explained.measure}};
    for (const auto& [key, guesses] : {std::pair(u"probabilities"_s, explained.guesses),
                                       std::pair(u"probabilities_hidden"_s, explained.guessesWithout)}) {
        QJsonObject byClass;
        for (const Guess& guess : guesses)
            byClass[guess.actionClass.name] = guess.probability;
        if (!guesses.isEmpty()) json[key] = byClass;
    }
    for (const auto& [key, portions] :
         {std::pair(u"parts"_s, explained.parts), std::pair(u"times"_s, explained.times)}) {
        QJsonArray list;
        for (const Portion& portion : portions)
            list << QJsonObject{{u"name"_s, portion.name}, {u"weight"_s, portion.weight}};
        json[key] = list;
    }
    return json;
}

void print(const ExplainedClip& explained) {
    printLine(explained.clip);
    for (const auto& [title, guesses] :
         {std::pair(u"scores"_s, explained.guesses), std::pair(u"with that hidden"_s, explained.guessesWithout)}) {
        QStringList texts;
        for (const Guess& guess : guesses.mid(0, 3))
            texts << guess.actionClass.name + u' ' + percent(guess.probability);
        if (!texts.isEmpty()) printLine(u"  %1: %2"_s.arg(title, texts.join(u", ")));
    }
    for (const auto& [title, portions] :
         {std::pair(u"part"_s, explained.parts), std::pair(u"time"_s, explained.times)}) {
        QStringList texts;
        for (const Portion& portion : portions.mid(0, 4))
            texts << portion.name + u" (%1)"_s.arg(portion.weight, 0, 'f', 3);
        if (!texts.isEmpty()) printLine(u"  most %1, by %2: %3"_s.arg(explained.measure, title, texts.join(u", ")));
    }
}

} // namespace

ExitCode tableCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    checkOutput(project, arguments.output, {"csv", "tex"});
    ConsoleJob job;
    const Table table =
        find(arguments.studying.finding, Study(project, loadCatalog(project), requestOf(arguments), job));
    job.clearBar();
    print(table, arguments);
    return ExitCode::Done;
}

ExitCode crossCheckCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    checkOutput(project, arguments.output, {"csv", "tex"});
    if (!trainOnRanks(project, arguments, [&](JobContext& job, const Hardware& hardware) {
            crossCheck(project, arguments.run, arguments.studying.folds, job, hardware);
        }))
        return ExitCode::Done;
    JobContext job;
    print(find(u"suspects"_s, Study(project, loadCatalog(project), requestOf(arguments), job)), arguments);
    return ExitCode::Done;
}

ExitCode explainCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    checkOutput(project, arguments.output, {"npz"});
    if (arguments.studying.clips.isEmpty() == arguments.where.isEmpty())
        refuse(u"Name the clips with --clip, or with --where."_s);
    ConsoleJob job;
    const Study study(project, loadCatalog(project), requestOf(arguments), job);
    QList<const Clip*> clips = arguments.where.isEmpty() ? QList<const Clip*>() : study.selected;
    for (const QString& id : arguments.studying.clips)
        clips << &study.catalog.clip(id);
    const QList<ExplainedClip> all =
        explainClips(study, clips, Mask::parse(arguments.studying.hidden), arguments.output);
    job.clearBar();
    QJsonArray json;
    for (const ExplainedClip& explained : all)
        if (arguments.json)
            json << toJson(explained);
        else
            print(explained);
    if (arguments.json) printJson(json);
    return ExitCode::Done;
}

ExitCode renderCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    checkOutput(project, arguments.output, {"svg", "pdf", "png", "mp4"});
    const StudyArguments& asked = arguments.studying;
    if (asked.finding.isEmpty() == asked.clips.isEmpty())
        refuse(u"Name a finding to chart, or clips to show with --clip."_s);
    if (arguments.run.isEmpty() && (asked.clips.isEmpty() || asked.withNearest || !asked.request.forClass.isEmpty()))
        refuse(u"Name the run with --run."_s);
    applyTheme(asked.dark);
    ConsoleJob job;
    const Catalog catalog = loadCatalog(project);
    const QSize size(asked.size[0], asked.size[1]);
    if (asked.finding.isEmpty()) {
        renderClips(project, catalog,
                    {.clips = asked.clips,
                     .views = asked.views,
                     .study = requestOf(arguments),
                     .withNearest = asked.withNearest,
                     .overlays = {.graph = asked.graph, .trails = asked.trails, .hidden = Mask::parse(asked.hidden)},
                     .frame = arguments.writing.frame,
                     .size = size,
                     .path = arguments.output},
                    job);
    } else {
        const Study study(project, catalog, requestOf(arguments), job);
        const Table table = find(asked.finding, study);
        const auto chart = chartOf(asked.finding, table, evaluate(study));
        if (!chart)
            fail(table.rows.isEmpty() ? table.note
                                      : u"%1 has no chart. kinelens table writes its rows."_s.arg(asked.finding));
        if (!size.isEmpty()) chart->resize(size);
        saveChart(*chart, arguments.output);
    }
    if (arguments.json) printJson(QJsonObject{{u"file"_s, arguments.output}});
    return ExitCode::Done;
}

ExitCode htmlReportCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    checkOutput(project, arguments.output, {"html", "htm"});
    applyTheme(false);
    {
        ConsoleJob job;
        writeFile(arguments.output,
                  HtmlReport::gather(Study(project, loadCatalog(project), requestOf(arguments), job)).toHtml());
    }
    return reportCommand(arguments);
}

} // namespace kinelens
