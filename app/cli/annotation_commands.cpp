#include "actions/annotations/align.h"
#include "actions/annotations/class_edits.h"
#include "actions/annotations/describe.h"
#include "actions/annotations/frame_clock.h"
#include "actions/annotations/interval_edits.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/store/clip_store.h"
#include "importers/annotations/annotations.h"

namespace kinelens {
namespace {

/// As an end, a frame is the last one inside.
qint64 timeOf(const QString& text, const FrameClock& clock, bool isEnd) {
    if (text.contains(QRegularExpression(uR"(\A\d{1,9}f\z)"_s)))
        return clock.timeOf(text.chopped(1).toLongLong() + (isEnd ? 1 : 0));
    const std::optional<double> seconds = secondsIn(text);
    if (!seconds) refuse(u"%1 is not a time such as 62.5, 1:02.5 or 1875f."_s.arg(inQuotes(text)));
    return microsecondsOf(*seconds);
}

void printEdits(const Project& project, const QList<Edit>& edits, bool json) {
    const Catalog classes(loadClasses(project), {});
    QList<QJsonObject> records;
    QList<QStringList> rows{{u"edit"_s, u"when"_s, u"who"_s, u"clip"_s, u"what"_s}};
    for (const Edit& edit : edits) {
        const Change& change = edit.change;
        records << QJsonObject{{u"edit"_s, edit.number},
                               {u"time"_s, edit.time},
                               {u"author"_s, edit.author},
                               {u"origin"_s, nameOf(edit.origin)},
                               {u"prediction_shown"_s, edit.predictionShown},
                               {u"topic"_s, nameOf(change.topic)},
                               {u"clip"_s, change.clip},
                               {u"key"_s, change.key},
                               {u"what"_s, describeEdit(edit, classes)}};
        rows << QStringList{QString::number(edit.number), localTimeOf(edit), describeSource(edit), change.clip,
                            describeEdit(edit, classes)};
    }
    printRecords(records, rows, json);
}

} // namespace

ExitCode editAndPrint(const Project& project, const std::function<Changes(const Project&)>& changes, bool json,
                      bool predictionShown) {
    QList<Edit> made;
    project.database().write([&] { made = loadHistory(project, {}, edit(project, changes, predictionShown).size()); });
    if (made.isEmpty()) printMessage(u"Nothing changed."_s);
    if (json || !made.isEmpty()) printEdits(project, made, json);
    return ExitCode::Done;
}

ExitCode markCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const Catalog catalog = loadCatalog(project);
    const Clip& clip = catalog.clip(arguments.clip);
    const FrameClock clock(project, clip);
    const AnnotationArguments& asked = arguments.annotating;
    Interval interval{.tier = asked.tier.trimmed().isEmpty() ? usualTier : asked.tier.trimmed(),
                      .beginUs = timeOf(asked.from, clock, false),
                      .id = newUuid(),
                      .person = asked.person.trimmed()};
    interval.endUs = asked.to.isEmpty() ? interval.beginUs : timeOf(asked.to, clock, true);
    if (interval.beginUs < 0 || (!clip.streams.isEmpty() && interval.beginUs >= clip.endUs()))
        refuse(u"The clip runs from 0 to %1."_s.arg(clockText(clip.endUs())));
    return editAndPrint(project, std::bind_back(markChanges, clip.id, interval, arguments.className), arguments.json);
}

ExitCode noteCommand(const Arguments& arguments) {
    return editAndPrint(Project::open(arguments.project),
                        std::bind_back(remarkChanges, arguments.clip, arguments.annotating.interval, arguments.values),
                        arguments.json);
}

ExitCode classesCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const AnnotationArguments& asked = arguments.annotating;
    if (!asked.added.isEmpty() || !asked.classEdits.isEmpty())
        project.database().write([&] {
            for (const QString& name : asked.added)
                applyChanges(project, labelChanges(project, {}, name));
            for (const auto& [name, part, value] : asked.classEdits)
                applyChanges(project, classChanges(project, name, part, value));
        });
    const Catalog catalog = loadCatalog(project);
    const QMap<QString, ActionClass> keys = classKeys(catalog);
    const QHash<QString, ClassUse> uses = classUses(catalog);
    QList<QJsonObject> records;
    for (const ActionClass& entry : catalog.classes())
        records << QJsonObject{{u"name"_s, entry.name},
                               {u"key"_s, keys.key(entry)},
                               {u"colour"_s, entry.colour},
                               {u"clips"_s, uses[entry.id].clips},
                               {u"intervals"_s, uses[entry.id].intervals}};
    printRecords(records, {u"name"_s, u"key"_s, u"colour"_s, u"clips"_s, u"intervals"_s}, arguments.json);
    return ExitCode::Done;
}

ExitCode fieldsCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const AnnotationArguments& asked = arguments.annotating;
    if (!asked.field.isEmpty()) {
        const QString usual = asked.choices.isEmpty() ? u"text"_s : u"choice"_s,
                      type = asked.type.isEmpty() ? usual : asked.type;
        applyChanges(project, fieldChanges(asked.field, asked.remove ? QString() : type, asked.choices));
    }
    QList<QJsonObject> records;
    for (const Field& field : loadFields(project))
        records << QJsonObject{{u"name"_s, field.name},
                               {u"type"_s, field.type},
                               {u"choices"_s, QJsonArray::fromStringList(field.choices)}};
    printRecords(records, {u"name"_s, u"type"_s, u"choices"_s}, arguments.json);
    return ExitCode::Done;
}

ExitCode historyCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    if (!arguments.clip.isEmpty()) loadCatalog(project).clip(arguments.clip);
    printEdits(project, loadHistory(project, arguments.clip, arguments.annotating.last), arguments.json);
    return ExitCode::Done;
}

ExitCode revertCommand(const Arguments& arguments) {
    const std::vector<qint64>& numbers = arguments.annotating.edits;
    return editAndPrint(Project::open(arguments.project),
                        std::bind_back(revertChanges, QList<qint64>(numbers.begin(), numbers.end())), arguments.json);
}

ExitCode alignCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const Clip clip = loadCatalog(project).clip(arguments.clip);
    const AnnotationArguments& asked = arguments.annotating;
    Alignment found{.placed = movableStream(clip, asked.stream), .evidence = u"as given"_s};
    if (asked.offset) found.placed.offsetUs = microsecondsOf(*asked.offset);
    if (asked.rate) found.placed.rate = *asked.rate;
    if (ConsoleJob job; !asked.offset && !asked.rate)
        found = findAlignment(project, clip, asked.stream,
                              asked.by == u"triggers" ? AlignBy::Triggers : AlignBy::Motion, job);
    const Change change = changeTo(clip.id, found.placed);
    applyChanges(project, {change});
    if (arguments.json)
        printJson(QJsonObject{{u"stream"_s, change.key},
                              {u"offset_us"_s, found.placed.offsetUs},
                              {u"rate"_s, found.placed.rate},
                              {u"evidence"_s, found.evidence}});
    else
        printLine(u"%1: %2."_s.arg(describeState(change, {}), found.evidence));
    return ExitCode::Done;
}

} // namespace kinelens
