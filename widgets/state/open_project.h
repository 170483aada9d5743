#pragma once

#include "actions/hardware.h"
#include "core/change.h"
#include "core/jobs/job_queue.h"
#include "core/runs/evaluation.h"
#include "core/store/run_store.h"

#include <QTimer>

namespace kinelens {

/// A finished run as the window shows it.
struct ShownRun {
    StoredRun run;
    std::shared_ptr<const RunResults> results;
    Evaluation evaluation;
    QList<ActionClass> classes; ///< The project's, when the results were read.
};

/// The window's picture of a project, kept current as jobs and other processes change it. The window's thread reads
/// only this, and reaches the project itself through start().
class OpenProject : public QObject {
    Q_OBJECT

public:
    explicit OpenProject(QString folder, QObject* parent = nullptr);

    const QString& folder() const { return folder_; }
    bool isLoaded() const { return loaded_; }
    /// Clips are only ever added, so their indices hold.
    const Catalog& catalog() const { return catalog_; }
    const QList<StoredRun>& runs() const { return runs_; }
    QStringList runNames(RunState state) const;
    const QStringList& splitNames() const { return splitNames_; }

    /// The run in view, and the one that it is compared with. Either can be null.
    const ShownRun* run() const { return blind_ ? nullptr : shown_[0].get(); }
    const ShownRun* comparison() const { return blind_ ? nullptr : shown_[1].get(); }
    /// Of the run in view, even in blind mode.
    QString runName() const { return shown_[0] ? shown_[0]->run.name() : QString(); }
    /// In blind mode no run shows, and nor do proposals.
    bool isBlind() const { return blind_; }
    void setBlind(bool blind);
    /// Whether an edit has no place in the history that is shown.
    bool hides(const Edit& edit) const;
    /// An empty name shows none.
    void showRuns(const QString& run, const QString& comparison);
    /// Of those two, and of any run that is training.
    const QMap<QString, Curves>& curves() const { return curves_; }

    /// As it was last chosen. Jobs that are started from now on use it.
    const Hardware& hardware() const { return hardware_; }
    void setHardware(const Hardware& hardware) { hardware_ = hardware; }

    JobQueue& jobs() { return jobs_; }

    /// JobQueue::start, with the lane's own connection: `work(const Project&, JobContext&)`.
    template <typename Work, typename Done>
    std::shared_ptr<Job> start(Lane lane, const QString& title, QObject* owner, const Work& work, const Done& done) {
        return jobs_.start(
            lane, title, owner, [this, lane, work](JobContext& job) { return work(connectionOf(lane), job); }, done);
    }

    /// Looks for changes now, as it does by itself twice a second.
    void refresh() { look(true); }
    /// Takes in what a job on the Store lane has written, or the catalog that it read afterwards.
    void noteChanges(const Changes& changes, const std::optional<Catalog>& reread);

Q_SIGNALS:
    void clipsChanged();
    /// What queries can ask, or a table would show, may have changed. labelsChanged() follows.
    void fieldsChanged();
    /// After any edit. Also when the runs in view change, since what is right and wrong follows from both.
    void labelsChanged();
    void runsChanged();
    void shownRunsChanged();
    void curvesChanged();
    void failed(const QString& message);

private:
    struct Update;
    class Watcher;

    const Project& connectionOf(Lane lane);
    void look(bool urgent);
    void apply(const Update& update);
    void reevaluate();

    QString folder_;
    bool loaded_ = false;
    bool blind_ = false;
    Catalog catalog_;
    QList<StoredRun> runs_;
    QStringList splitNames_;
    std::optional<std::array<QString, 2>> wanted_; ///< Until somebody chooses, the newest run is shown.
    std::array<std::shared_ptr<ShownRun>, 2> shown_;
    QMap<QString, Curves> curves_;
    QString lastFailure_;
    Hardware hardware_;

    std::shared_ptr<Watcher> watcher_;
    int refreshesUnderWay_ = 0;
    QTimer timer_;
    std::array<std::unique_ptr<Project>, laneCount> connections_;
    JobQueue jobs_; ///< Last, so that its jobs end before what they use goes.
};

} // namespace kinelens
