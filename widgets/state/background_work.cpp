#include "widgets/state/background_work.h"

#include "actions/cluster/export_job.h"
#include "actions/cluster/import_runs.h"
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

void BackgroundWork::startPose(const VideoChoice& choice, const PoseOptions& options) {
    project_.start(
        Lane::Training, u"Find skeletons"_s, this,
        [=](const Project& project, JobContext& job) { return findPoses(project, choice, options, job); },
        [this](const Result<MadeStreams>& made) { announce(made, summaryOfPoses); });
}

void BackgroundWork::startSimulation(const VideoChoice& choice, SimulatedCamera camera) {
    project_.start(
        Lane::Import, u"Simulate events"_s, this,
        [=](const Project& project, JobContext& job) { return simulateEvents(project, choice, camera, job); },
        [this](const Result<MadeStreams>& made) { announce(made, summaryOfSimulation); });
}

void BackgroundWork::announce(const Result<MadeStreams>& made, QString (*summaryOf)(const MadeStreams&)) {
    project_.refresh();
    if (!made && !made.error().cancelled) Q_EMIT project_.failed(made.error().message);
    if (made && made->problems.isEmpty()) Q_EMIT done(summaryOf(*made));
    if (made && !made->problems.isEmpty()) Q_EMIT project_.failed(summaryOf(*made) + u' ' + made->problems.first());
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
                Q_EMIT done((QStringList{u"Exported %1 to %2."_s.arg(counted(result->clips, u"clip"_s), request.path)} +
                             result->losses)
                                .join(u' '));
            if (!result && !result.error().cancelled) Q_EMIT project_.failed(result.error().message);
        });
}

void BackgroundWork::startJobExport(const std::variant<TrainRequest, SweepRequest>& work, const QString& folder,
                                    const Hardware& hardware) {
    project_.start(
        Lane::Import, u"Export "_s + QDir(folder).dirName(), this,
        [=](const Project& project, JobContext& job) { return exportJob(project, work, folder, hardware, job); },
        [this](const Result<QString>& summary) {
            if (summary) Q_EMIT done(*summary);
            if (!summary && !summary.error().cancelled) Q_EMIT project_.failed(summary.error().message);
        });
}

void BackgroundWork::startRunsImport(const QString& folder) {
    project_.start(
        Lane::Import, u"Import "_s + QDir(folder).dirName(), this,
        [folder](const Project& project, JobContext& job) { return importRuns(project, folder, job); },
        [this](const Result<ImportedRuns>& runs) {
            project_.refresh();
            if (!runs && !runs.error().cancelled) Q_EMIT project_.failed(runs.error().message);
            if (!runs) return;
            if (!runs->added.isEmpty()) showRun(runs->added.last());
            if (!runs->sweeps.isEmpty()) Q_EMIT swept(runs->sweeps.last());
            Q_EMIT done(runs->summary());
        });
}

void BackgroundWork::startTraining(const TrainRequest& request) {
    startNamed(
        Lane::Training, u"Train"_s, request.run,
        [request, hardware = project_.hardware()](const Project& project, JobContext& job) {
            train(project, request, job, hardware);
        },
        &BackgroundWork::showRun);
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
        [request, hardware = project_.hardware()](const Project& project, JobContext& job) {
            sweep(project, request, job, hardware);
        },
        &BackgroundWork::swept);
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
