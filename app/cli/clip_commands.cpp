#include "actions/import/import.h"
#include "actions/label.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/events/stored_events.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"
#include "core/store/label_store.h"
#include "core/store/run_store.h"
#include "importers/scores/score_file.h"

#include <QFileInfo>

namespace kinelens {
namespace {

QJsonValue textOrNull(const QString& text) {
    return text.isEmpty() ? QJsonValue() : QJsonValue(text);
}

QJsonArray toJson(const QList<FileMessage>& messages) {
    QJsonArray json;
    for (const auto& [path, text] : messages)
        json << QJsonObject{{u"file"_s, path}, {u"message"_s, text}};
    return json;
}

QJsonObject toJson(const Clip& clip, const Catalog& catalog) {
    QJsonArray kinds;
    for (const StreamInfo& stream : clip.streams)
        kinds << stream.kind;
    QJsonArray intervals;
    for (Interval interval : clip.intervals) {
        interval.label = catalog.className(interval.label);
        QJsonObject entry = interval.toJson();
        entry[u"id"] = interval.id;
        intervals << entry;
    }
    QJsonArray placements;
    for (const StreamInfo& stream : clip.streams)
        placements << QJsonObject{
            {u"role"_s, stream.role}, {u"offset_us"_s, stream.offsetUs}, {u"rate"_s, stream.rate}};
    const Proposal& proposal = clip.proposal;
    return {{u"id"_s, clip.id},
            {u"model"_s, textOrNull(clip.model)},
            {u"proposal"_s, proposal.label.isEmpty() ? QJsonValue()
                                                     : QJsonObject{{u"label"_s, catalog.className(proposal.label)},
                                                                   {u"model"_s, proposal.model},
                                                                   {u"score"_s, proposal.score}}},
            {u"note"_s, textOrNull(clip.note)},
            {u"fields"_s, clip.fields},
            {u"placements"_s, placements},
            {u"label"_s, textOrNull(catalog.className(clip.label))},
            {u"attributes"_s, QJsonObject::fromVariantMap(clip.attributes)},
            {u"streams"_s, kinds},
            {u"intervals"_s, intervals}};
}

/// Returns false if it holds none.
bool describeScoreFile(const Arguments& arguments) {
    const auto file = attempt([&] { return readScoreFile(arguments.file); });
    static const QRegularExpression container(uR"(\.([ct]sv|txt|np[yz]|pkl|h(df)?5)\z)"_s,
                                              QRegularExpression::CaseInsensitiveOption);
    // Any numbers read as scores, so a format with a suffix of its own keeps its error.
    if (!file || (recognise(arguments.file) != nullptr && !arguments.file.contains(container))) return false;
    const QJsonObject facts{{u"kind"_s, u"scores"_s},
                            {u"format"_s, file->format},
                            {u"clips"_s, file->rows()},
                            {u"classes"_s, file->classes()},
                            {u"named"_s, !file->clips.names.isEmpty()},
                            {u"labelled"_s, !file->clips.labels.isEmpty()},
                            {u"probabilities"_s, file->hadProbabilities}};
    QList<QStringList> rows;
    for (const QString& key : facts.keys())
        rows << QStringList{key, facts[key].toVariant().toString()};
    if (arguments.json)
        printJson(facts);
    else
        printTable(rows);
    return true;
}

} // namespace

ExitCode infoCommand(const Arguments& arguments) {
    ReadFile read;
    try {
        read = readRecording(arguments.file, arguments.reading, arguments.clip, {.factsOnly = true});
    } catch (const Error&) {
        if (!describeScoreFile(arguments)) throw;
        return ExitCode::Done;
    }
    const auto& [format, recording, clip, clips] = read;
    QJsonObject facts = recording.details;
    for (const QLatin1StringView internal : {"layout_definition"_L1, "projection"_L1, fileKey, fileBytesKey})
        facts.remove(internal);
    const QStringList keys = QStringList{u"kind"_s, u"format"_s} + facts.keys();
    facts[u"kind"] = recording.kind;
    facts[u"format"] = format;
    facts[u"duration_us"] = recording.durationUs();
    if (arguments.json) {
        facts[u"clip"] = clip;
        facts[u"clips"] = QJsonArray::fromStringList(clips);
        facts[u"notes"] = QJsonArray::fromStringList(recording.notes);
        printJson(facts);
        return ExitCode::Done;
    }
    QList<QStringList> rows;
    for (const QString& key : keys)
        rows << QStringList{key, facts.value(key).toVariant().toString()};
    rows << QStringList{u"duration"_s, u"%1 s"_s.arg(static_cast<double>(recording.durationUs()) / 1e6, 0, 'f', 3)};
    for (const QString& note : recording.notes)
        rows << QStringList{u"note"_s, note};
    printTable(rows);
    return ExitCode::Done;
}

ExitCode convertCommand(const Arguments& arguments) {
    if (QFileInfo::exists(arguments.output) && QFileInfo(arguments.output) == QFileInfo(arguments.file))
        refuse(u"That would write over the file that is read."_s);
    ConsoleJob job;
    const auto reporter = [&](const QString& stage) {
        return [&job, stage, rows = qint64{0}](qint64 more) mutable {
            job.stopIfCancelled();
            constexpr qint64 step = 1 << 24;
            if ((rows + more) / step > rows / step)
                job.report({.stage = stage, .detail = counted(rows + more, u"event"_s)});
            rows += more;
        };
    };
    // Beside the result, since a temporary folder may be in memory.
    ReadContext context{.scratchFolder = QFileInfo(arguments.output).path(), .onRows = reporter(u"Reading"_s)};
    if (arguments.fromSeconds) context.cut.begin = qRound64(*arguments.fromSeconds * 1e6);
    if (arguments.toSeconds) context.cut.end = qRound64(*arguments.toSeconds * 1e6);
    if (context.cut.begin >= context.cut.end) refuse(u"--to must come after --from."_s);
    ReadFile read = readRecording(arguments.file, arguments.reading, arguments.clip, context);
    WriteOptions writing = arguments.writing;
    if (read.recording.kind != eventsKindName &&
        (context.cut != TimeRange() || writing.crop || !writing.filters.isEmpty()))
        refuse(u"Only events can be cut, cropped and filtered."_s);
    writing.upright = writing.upright || arguments.reading.turnDegrees != 0;
    if (read.recording.details.contains(u"flip_y") && !writing.upright &&
        !arguments.output.endsWith(u".png", Qt::CaseInsensitive))
        printMessage(
            u"note: Its format stores the picture flipped, and so it is written. Add --upright to have it as the window shows it."_s);
    writing.onRows = reporter(u"Writing"_s);
    for (const QString& note : std::as_const(read.recording.notes))
        printMessage(u"note: "_s + note);
    convert(std::move(read.recording), arguments.output, writing);
    job.clearBar();
    if (arguments.json) printJson(QJsonObject{{u"file"_s, arguments.output}, {u"clip"_s, read.clip}});
    return ExitCode::Done;
}

ExitCode flowCommand(const Arguments& arguments) {
    ConsoleJob job;
    const auto [pairs, size, meanLength] = writeFlow(arguments.flow, job);
    job.clearBar();
    if (arguments.json)
        printJson(QJsonObject{{u"path"_s, arguments.flow.output},
                              {u"pairs"_s, pairs},
                              {u"width"_s, size.width()},
                              {u"height"_s, size.height()},
                              {u"mean_length"_s, meanLength}});
    else
        printLine(u"Wrote the flow of %1 of %2x%3 to %4. The mean motion is %5 pixels."_s.arg(
            counted(pairs, u"pair"_s), QString::number(size.width()), QString::number(size.height()),
            arguments.flow.output, QString::number(meanLength, 'f', 2)));
    return ExitCode::Done;
}

ExitCode exportCommand(const Arguments& arguments) {
    ConsoleJob job;
    const auto [clips, losses] = exportClips(Project::open(arguments.project), arguments.exporting, job);
    job.clearBar();
    for (const QString& loss : losses)
        printMessage(u"note: "_s + loss);
    if (arguments.json)
        printJson(QJsonObject{{u"path"_s, arguments.exporting.path},
                              {u"clips"_s, clips},
                              {u"notes"_s, QJsonArray::fromStringList(losses)}});
    else
        printLine(u"Exported %1 to %2."_s.arg(counted(clips, u"clip"_s), arguments.exporting.path));
    return ExitCode::Done;
}

ExitCode importCommand(const Arguments& arguments) {
    ConsoleJob job;
    if (arguments.files.isEmpty() && (arguments.labels.isEmpty() || !Project::existsAt(arguments.project)))
        refuse(u"Name files or folders to import, or --labels for a project that exists."_s);
    // First, so that a wrong call leaves no empty project behind.
    const FoundFiles found = findFiles({.paths = arguments.files,
                                        .pattern = arguments.pattern,
                                        .labels = arguments.labels,
                                        .options = arguments.reading},
                                       job);
    const ImportResult result = importFiles(Project::openOrCreate(arguments.project), found, job);
    job.clearBar();

    constexpr qsizetype mostRepairsShown = 20;
    for (const auto& [path, text] : result.repairs.mid(0, mostRepairsShown))
        printMessage(u"note: %1: %2"_s.arg(path, text));
    if (result.repairs.size() > mostRepairsShown)
        printMessage(u"note: %1 like these; --json lists all."_s.arg(
            counted(result.repairs.size() - mostRepairsShown, u"more file"_s)));
    for (const auto& [path, text] : result.problems)
        printMessage(u"problem: %1: %2"_s.arg(path, text));
    if (arguments.json)
        printJson(QJsonObject{{u"added"_s, result.added},
                              {u"intervals"_s, result.intervals + result.annotated},
                              {u"unmatched"_s, QJsonArray::fromStringList(result.unmatched)},
                              {u"already_there"_s, result.alreadyThere},
                              {u"labelled"_s, result.labelled},
                              {u"skipped"_s, QJsonArray::fromStringList(found.skipped)},
                              {u"problems"_s, toJson(result.problems)},
                              {u"notes"_s, toJson(result.repairs)}});
    else
        printLine(result.summary());
    return result.problems.isEmpty() ? ExitCode::Done : ExitCode::Failed;
}

ExitCode listCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const Catalog catalog = loadCatalog(project);
    std::unique_ptr<RunResults> results;
    if (!arguments.run.isEmpty()) {
        const StoredRun run = StoredRun::getFinished(project, arguments.run);
        results = std::make_unique<RunResults>(run.record(), run.scores(), catalog);
    }
    const QueryFields fields = clipFields(catalog, results.get());
    const Query filter(arguments.where, fields);
    const QStringList runColumns = results ? QStringList{u"prediction"_s, u"confidence"_s, u"set"_s} : QStringList();
    const QStringList columns = QStringList{u"id"_s, u"label"_s} + runColumns + columnsOf(catalog);

    QJsonArray json;
    QList<QStringList> rows{columns};
    for (qsizetype index = 0; index < catalog.clips().size(); ++index) {
        if (!filter.matches(index)) continue;
        if (arguments.json) {
            QJsonObject clip = toJson(catalog.clips().at(index), catalog);
            for (const QString& column : runColumns)
                clip[column] = QJsonValue::fromVariant(fields.constFind(column)->value(index));
            json << clip;
            continue;
        }
        QStringList& row = rows.emplaceBack();
        for (const QString& column : columns)
            row << displayText(fields.constFind(column)->value(index));
    }
    if (arguments.json)
        printJson(json);
    else
        printTable(rows);
    return ExitCode::Done;
}

ExitCode labelCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const QString before =
        Catalog(loadClasses(project), {}).className(currentState(project, {Topic::Label, arguments.clip}).classId());
    const Changes undoing = labelClips(project, {arguments.clip}, arguments.className);
    const QString now = findClass(project, arguments.className).value_or(ActionClass()).name;
    if (std::ranges::contains(undoing, Topic::Class, &Change::topic))
        printMessage(u"Added the new class %1."_s.arg(inQuotes(now)));
    const auto shown = [](const QString& name) { return name.isEmpty() ? u"(no label)"_s : name; };
    if (arguments.json)
        printJson(
            QJsonObject{{u"id"_s, arguments.clip}, {u"label"_s, textOrNull(now)}, {u"before"_s, textOrNull(before)}});
    else
        printLine(u"%1: %2 -> %3"_s.arg(arguments.clip, shown(before), shown(now)));
    return ExitCode::Done;
}

} // namespace kinelens
