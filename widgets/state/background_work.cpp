#include "widgets/state/background_work.h"

#include "actions/sweep/sweep.h"
#include "actions/train/train.h"

#include <QDir>

namespace kinelens {

void BackgroundWork::startImport(const ImportRequest& request) {
    const QString title = u"Import "_s + (request.paths.size() == 1 ? QDir(request.paths.first()).dirName()
                                                                    : counted(request.paths.size(), u"item"_s));
    project_.start(
        Lane::Import, title, this,
        [request](const Project& project, JobContext& job) {
            return importFiles(project, findFiles(request, job), job);
        },
        [this](const Result<ImportResult>& result) {
            project_.refresh();
            if (result) Q_EMIT imported(*result);
            if (!result && !result.error().cancelled) Q_EMIT project_.failed(result.error().message);
        });
}

void BackgroundWork::startScoresImport(const ScoresRequest& request) {
    startNamed(
        Lane::Import, u"Import"_s, request.run,
        [request](const Project& project, JobContext& job) { importScores(project, request, job); },
        &BackgroundWork::showRun);
}

void BackgroundWork::startModelImport(const ModelRequest& request) {
    startNamed(
        Lane::Training, u"Import"_s, request.run,
        [request](const Project& project, JobContext& job) { importModel(project, request, job); },
        &BackgroundWork::showRun);
}

void BackgroundWork::startExport(const ExportRequest& request) {
    project_.start(
        Lane::Import, u"Export "_s + QFileInfo(request.path).fileName(), this,
        [request](const Project& project, JobContext& job) { return exportClips(project, request, job); },
        [this, request](const Result<ExportResult>& result) {
            if (result)
                Q_EMIT exported(
                    (QStringList{u"Exported %1 to %2."_s.arg(counted(result->clips, u"clip"_s), request.path)} +
                     result->losses)
                        .join(u' '));
            if (!result && !result.error().cancelled) Q_EMIT project_.failed(result.error().message);
        });
}

void BackgroundWork::startTraining(const TrainRequest& request) {
    startNamed(
        Lane::Training, u"Train"_s, request.run,
        [request](const Project& project, JobContext& job) { train(project, request, job); }, &BackgroundWork::showRun);
}

void BackgroundWork::startFusion(const FuseRequest& request) {
    // It takes a moment, and should not wait for hours of training.
    startNamed(
        Lane::Import, u"Fuse"_s, request.run,
        [request](const Project& project, JobContext& job) { fuse(project, request, job); }, &BackgroundWork::showRun);
}

void BackgroundWork::startSweep(const SweepRequest& request) {
    startNamed(
        Lane::Training, u"Sweep"_s, request.name,
        [request](const Project& project, JobContext& job) { sweep(project, request, job); }, &BackgroundWork::swept);
}

void BackgroundWork::startNamed(Lane lane, const QString& verb, const QString& name, const Work& work,
                                void (BackgroundWork::*succeeded)(const QString&)) {
    busyRuns_ << name;
    project_.start(lane, verb + u' ' + name, this, work, [this, name, succeeded](const Result<void>& result) {
        busyRuns_.removeOne(name);
        Q_EMIT busyRunsChanged();
        project_.refresh();
        if (result) (this->*succeeded)(name);
        if (!result && !result.error().cancelled) Q_EMIT project_.failed(name + u": "_s + result.error().message);
    });
    Q_EMIT busyRunsChanged();
}

void BackgroundWork::showRun(const QString& name) {
    project_.showRuns(name, project_.run() != nullptr ? project_.run()->run.name() : QString());
    Q_EMIT trained(name);
}

} // namespace kinelens
