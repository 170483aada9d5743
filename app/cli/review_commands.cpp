#include "actions/annotations/describe.h"
#include "actions/annotations/merge_copies.h"
#include "actions/annotations/propose.h"
#include "actions/annotations/review_queue.h"
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "core/query/clip_fields.h"
#include "core/store/clip_store.h"

namespace kinelens {
namespace {

QJsonObject toJson(const Agreement& agreement, const QString& unit, double scale) {
    const std::optional<double> kappa = agreement.kappa();
    return {{unit, agreement.total() / scale},
            {u"agreement"_s, agreement.share()},
            {u"kappa"_s, kappa ? QJsonValue(*kappa) : QJsonValue()}};
}

} // namespace

ExitCode proposeCommand(const Arguments& arguments) {
    ConsoleJob job;
    const Proposals made =
        propose(Project::open(arguments.project), arguments.run, arguments.where, job, arguments.hardware);
    job.clearBar();
    const Detection& judged = made.judged;
    if (arguments.json)
        printJson(QJsonObject{
            {u"clips"_s, made.clips},
            {u"labels"_s, made.labels},
            {u"intervals"_s, made.intervals},
            {u"judged"_s,
             QJsonObject{{u"marked"_s, judged.wanted}, {u"proposed"_s, judged.proposed}, {u"matched"_s, judged.found}}},
            {u"f1"_s, judged.wanted > 0 ? QJsonValue(judged.f1()) : QJsonValue()}});
    else
        printLine(made.summary());
    return ExitCode::Done;
}

ExitCode acceptCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const Catalog catalog = loadCatalog(project);
    QStringList clips;
    for (const Clip* clip : selectClips(catalog, arguments.where))
        clips << clip->id;
    if (arguments.annotating.remove) return editAndPrint(project, std::bind_back(rejectChanges, clips), arguments.json);
    return editAndPrint(project, std::bind_back(acceptChanges, clips, arguments.annotating.leastScore), arguments.json,
                        true);
}

ExitCode queueCommand(const Arguments& arguments) {
    ConsoleJob job;
    QList<QJsonObject> records;
    for (const auto& [id, doubt] : reviewQueue(Project::open(arguments.project), arguments.run, job))
        records << QJsonObject{{u"id"_s, id}, {u"doubt"_s, std::round(1000 * doubt) / 1000}};
    job.clearBar();
    printRecords(records, {u"id"_s, u"doubt"_s}, arguments.json);
    return ExitCode::Done;
}

ExitCode mergeCommand(const Arguments& arguments) {
    const MergeResult result = mergeCopy(Project::open(arguments.project), arguments.file, arguments.annotating.dryRun);
    if (arguments.json)
        printJson(QJsonObject{{u"taken"_s, result.taken},
                              {u"agreed"_s, result.agreed},
                              {u"disagreements"_s, result.disputed},
                              {u"missing_clips"_s, QJsonArray::fromStringList(result.missingClips)},
                              {u"on_clips"_s, toJson(result.onClips, u"clips"_s, 1)},
                              {u"over_time"_s, toJson(result.overTime, u"seconds"_s, 1e6)}});
    else
        printLine(result.summary().join(u'\n'));
    if (arguments.annotating.dryRun)
        printMessage(u"Nothing was changed."_s);
    else if (result.disputed > 0)
        printMessage(u"kinelens disagreements lists and settles them."_s);
    return ExitCode::Done;
}

ExitCode disagreementsCommand(const Arguments& arguments) {
    const Project project = Project::open(arguments.project);
    const AnnotationArguments& asked = arguments.annotating;
    const Catalog classes(loadClasses(project), {});
    QList<QJsonObject> records;
    QStringList ids;
    for (const Dispute& dispute : loadDisputes(project)) {
        ids << dispute.id;
        records << QJsonObject{{u"id"_s, dispute.id},
                               {u"clip"_s, dispute.ours.clip},
                               {u"topic"_s, nameOf(dispute.ours.topic)},
                               {u"ours"_s, describeState(dispute.ours, classes)},
                               {u"our_author"_s, dispute.ourAuthor},
                               {u"theirs"_s, describeState(dispute.theirs, classes)},
                               {u"their_author"_s, dispute.theirAuthor}};
    }
    if (!asked.take.isEmpty())
        return editAndPrint(
            project,
            std::bind_back(settleChanges, asked.disputes.isEmpty() ? ids : asked.disputes, asked.take == u"theirs"),
            arguments.json);
    printRecords(records, {u"id"_s, u"clip"_s, u"topic"_s, u"ours"_s, u"our_author"_s, u"theirs"_s, u"their_author"_s},
                 arguments.json);
    return ExitCode::Done;
}

} // namespace kinelens
