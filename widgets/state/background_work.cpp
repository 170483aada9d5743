#include "widgets/state/background_work.h"

#include "actions/train/train.h"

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

void BackgroundWork::startTraining(const TrainRequest& request) {
    busyRuns_ << request.run;
    project_.start(
        Lane::Training, u"Train "_s + request.run, this,
        [request](const Project& project, JobContext& job) { train(project, request, job); },
        [this, name = request.run](const Result<void>& result) {
            busyRuns_.removeOne(name);
            Q_EMIT busyRunsChanged();
            if (!result) {
                project_.refresh();
                if (!result.error().cancelled) Q_EMIT project_.failed(name + u": "_s + result.error().message);
                return;
            }
            project_.showRuns(name, project_.run() != nullptr ? project_.run()->run.name() : QString());
            Q_EMIT trained(name);
        });
    Q_EMIT busyRunsChanged();
}

} // namespace kinelens
