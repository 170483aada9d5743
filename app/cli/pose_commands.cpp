#include "actions/annotations/track_edits.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/skeleton/track_report.h"
#include "core/store/clip_store.h"

namespace kinelens {
namespace {

template <typename Make, typename Options>
ExitCode makeAndPrint(const Arguments& arguments, const Make& make, const Options& options,
                      QString (*summaryOf)(const MadeStreams&)) {
    ConsoleJob job;
    const MadeStreams made = make(Project::open(arguments.project), {arguments.where, arguments.again}, options, job);
    job.clearBar();
    for (const QString& problem : made.problems)
        printMessage(u"problem: "_s + problem);
    if (arguments.json)
        printJson(QJsonObject{{u"made"_s, made.made},
                              {u"already_there"_s, made.alreadyThere},
                              {u"frames"_s, made.frames},
                              {u"empty"_s, QJsonArray::fromStringList(made.empty)},
                              {u"problems"_s, QJsonArray::fromStringList(made.problems)}});
    else
        printLine(summaryOf(made));
    return made.problems.isEmpty() ? ExitCode::Done : ExitCode::Failed;
}

Correction moveOf(const TrackArguments& asked, const Layout& layout) {
    const auto number = [&](qsizetype index) {
        bool isNumber = false;
        const float value = asked.moved[index].toFloat(&isNumber);
        if (!isNumber) refuse(u"%1 is not a number."_s.arg(inQuotes(asked.moved[index])));
        return value;
    };
    const qsizetype joint =
        std::max(layout.joints.indexOf(asked.moved[1]), bodyPartsOf(layout.joints).indexOf(bodyPartOf(asked.moved[1])));
    if (joint < 0)
        refuse(u"There is no joint %1. Choose from: %2."_s.arg(inQuotes(asked.moved[1]), layout.joints.join(u", ")));
    if (!asked.from || asked.to) refuse(u"A joint is moved in one frame, which --from gives."_s);
    return {.kind = Correction::Kind::Move,
            .person = asked.moved[0].toInt() - qsizetype{1},
            .joint = static_cast<int>(joint),
            .points = {{number(2), number(3), missingValue}}};
}

std::optional<Correction> correctionOf(const TrackArguments& asked, const Layout& layout) {
    using enum Correction::Kind;
    for (const auto& [kind, people] : {std::pair(Swap, asked.swapped), std::pair(Join, asked.joined)})
        if (!people.empty())
            return Correction{
                .kind = kind, .person = people.front() - qsizetype{1}, .other = people.back() - qsizetype{1}};
    for (const auto& [kind, person] :
         {std::pair(Delete, asked.deleted), std::pair(Main, asked.main), std::pair(Fill, asked.filled)})
        if (person) return Correction{.kind = kind, .person = *person - qsizetype{1}};
    return asked.moved.isEmpty() ? std::nullopt : std::optional(moveOf(asked, layout));
}

QJsonArray toJson(const std::vector<RowRange>& spans) {
    QJsonArray json;
    for (const auto [begin, end] : spans)
        json << QJsonArray{begin, end - 1};
    return json;
}

QString textOf(const std::vector<RowRange>& spans) {
    QStringList texts;
    for (const auto [begin, end] : spans)
        texts << (end - begin == 1 ? QString::number(begin) : u"%1-%2"_s.arg(begin).arg(end - 1));
    return texts.isEmpty() ? u"none"_s : texts.join(u", ");
}

void print(const TrackReport& report, bool json) {
    QJsonArray people;
    QList<QStringList> rows{{u"person"_s, u"frames"_s}};
    for (const auto& [person, spans] : std::views::enumerate(report.seen)) {
        people << QJsonObject{{u"person"_s, qint64{person + 1}}, {u"frames"_s, toJson(spans)}};
        rows << QStringList{QString::number(person + 1) + (person == report.mainPerson ? u" (main)"_s : QString()),
                            textOf(spans)};
    }
    if (json)
        printJson(QJsonObject{
            {u"people"_s, people}, {u"main"_s, report.mainPerson + 1}, {u"doubtful"_s, toJson(report.doubtful)}});
    else
        printTable(rows << QStringList{u"doubtful"_s, textOf(report.doubtful)});
}

} // namespace

ExitCode poseCommand(const Arguments& arguments) {
    return makeAndPrint(arguments, findPoses, arguments.pose, summaryOfPoses);
}

ExitCode simulateEventsCommand(const Arguments& arguments) {
    return makeAndPrint(arguments, simulateEvents, arguments.camera, summaryOfSimulation);
}

ExitCode tracksCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const Catalog catalog = loadCatalog(project);
    const StreamInfo& stream = skeletonOf(catalog.clip(arguments.clip), arguments.annotating.stream);
    const TrackArguments& asked = arguments.tracks;
    std::optional<Correction> correction = correctionOf(asked, layoutOf(stream.details));
    if (!correction) {
        print(TrackReport::of(*project.openStream(stream)->shareAs<SkeletonStream>(), {}), arguments.json);
        return ExitCode::Done;
    }
    correction->frames = {asked.from.value_or(0), std::min(asked.to.value_or(RowRange().end), RowRange().end - 1) + 1};
    return editAndPrint(project, std::bind_back(trackChanges, arguments.clip, stream.role, *correction),
                        arguments.json);
}

} // namespace kinelens
