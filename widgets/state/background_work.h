#pragma once

#include "actions/export.h"
#include "actions/from_video/pose.h"
#include "actions/from_video/simulate_events.h"
#include "actions/import/import.h"
#include "actions/results/import_model.h"
#include "actions/results/import_scores.h"
#include "actions/sweep/sweep_plan.h"
#include "widgets/state/open_project.h"

namespace kinelens {

/// Starts the long jobs, and shows what they made.
class BackgroundWork : public QObject {
    Q_OBJECT

public:
    explicit BackgroundWork(OpenProject& project) : project_(project) {}

    void startImport(const ImportRequest& request);
    /// It queues with training, which may need its skeletons.
    void startPose(const VideoChoice& choice, const PoseOptions& options);
    void startSimulation(const VideoChoice& choice, SimulatedCamera camera);
    void startScoresImport(const ScoresRequest& request);
    void startModelImport(const ModelRequest& request);
    /// When it finishes the run comes into view, compared with the one that was there.
    void startTraining(const TrainRequest& request);
    void startFusion(const FuseRequest& request);
    void startSweep(const SweepRequest& request);
    void startExport(const ExportRequest& request);
    void startJobExport(const std::variant<TrainRequest, SweepRequest>& work, const QString& folder,
                        const Hardware& hardware);
    void startRunsImport(const QString& folder);

    /// The runs and sweeps that wait or train here.
    const QStringList& busyRuns() const { return busyRuns_; }

Q_SIGNALS:
    void imported(const kinelens::ImportResult& result);
    void trained(const QString& run);
    void swept(const QString& sweep);
    /// What a job did, for the user to read.
    void done(const QString& summary);
    void busyRunsChanged();

private:
    using Work = std::function<void(const Project&, JobContext&)>;

    /// The name is busy until the work ends. `succeeded` is called if it does.
    void startNamed(Lane lane, const QString& verb, const QString& name, const Work& work,
                    void (BackgroundWork::*succeeded)(const QString&));
    void announce(const Result<MadeStreams>& made, QString (*summaryOf)(const MadeStreams&));
    void showRun(const QString& name);

    OpenProject& project_;
    QStringList busyRuns_;
};

} // namespace kinelens
