#include "actions/sweep/sweep.h"

#include "actions/step_job.h"
#include "actions/train/train.h"
#include "core/files.h"
#include "core/store/clip_store.h"

#include <QDateTime>
#include <QDir>

namespace kinelens {
namespace {

QDir folderOf(const Project& project) {
    return {project.folder() + u"/sweeps"_s};
}

} // namespace

QList<SweepPlan> storedSweeps(const Project& project) {
    QList<SweepPlan> plans;
    for (const QFileInfo& file : folderOf(project).entryInfoList({u"*.json"_s}, QDir::Files, QDir::Name))
        plans << SweepPlan::fromJson(readJsonObject(file.filePath()));
    return plans;
}

std::optional<SweepPlan> storedSweep(const Project& project, const QString& name) {
    for (const SweepPlan& plan : storedSweeps(project))
        if (plan.name == name) return plan;
    return {};
}

void storeSweep(const Project& project, const SweepPlan& plan) {
    if (storedSweep(project, plan.name)) return;
    makeFolder(folderOf(project).path());
    const QString file =
        QDateTime::currentDateTimeUtc().toString(u"yyyyMMdd-HHmmsszzz-"_s) + newUuid().left(8) + u".json"_s;
    writeJson(folderOf(project).filePath(file), plan.toJson());
}

SweepPlan prepareSweep(const Project& project, const Catalog& catalog, const SweepRequest& request) {
    const std::optional<SweepPlan> earlier = storedSweep(project, request.name);
    if (!earlier) return planSweep(project, catalog, request);
    if (!request.resume)
        refuse(u"There is already a sweep named %1. Choose another name, or resume it."_s.arg(inQuotes(request.name)));
    const bool asksForRuns =
        !request.base.model.isEmpty() || !request.comparison.isEmpty() || !request.varied.isEmpty();
    if (asksForRuns && planSweep(project, catalog, request).toJson() != earlier->toJson())
        refuse(u"The sweep %1 began with other runs. Resume it by its name alone, or start another."_s.arg(
            inQuotes(request.name)));
    return *earlier;
}

SweepPlan sweep(const Project& project, const SweepRequest& request, JobContext& job, const Hardware& hardware) {
    job.report({.stage = u"Preparing"_s});
    SweepPlan plan = prepareSweep(project, loadCatalog(project), request);
    hardware.chosenDevice();
    storeSweep(project, plan);
    // Fusions take no time, and would upset the estimate of what is left.
    const auto trainingsAmong = [&](qsizetype steps) {
        return std::ranges::count_if(plan.steps.first(steps),
                                     [](const auto& asked) { return std::holds_alternative<TrainRequest>(asked); });
    };
    StepJob step(job, trainingsAmong(plan.steps.size()));
    for (qsizetype index = 0; index < plan.steps.size(); ++index) {
        const QString name = std::visit([](const auto& asked) { return asked.run; }, plan.steps.at(index));
        if (const auto earlier = StoredRun::find(project, name); earlier && earlier->state() == RunState::Finished)
            continue;

        if (const auto* fusion = std::get_if<FuseRequest>(&plan.steps.at(index))) {
            fuse(project, *fusion, step);
            continue;
        }
        TrainRequest training = std::get<TrainRequest>(plan.steps.at(index));
        training.resume = true;
        step.begin(trainingsAmong(index), name.mid(plan.name.size() + 1));
        train(project, training, step, hardware);
    }
    return plan;
}

} // namespace kinelens
