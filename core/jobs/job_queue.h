#pragma once

#include "core/jobs/job.h"

#include <QObject>
#include <QPointer>
#include <QThreadPool>

#include <array>
#include <memory>

namespace kinelens {

/// Each lane is one long-lived thread that takes its jobs in order.
enum class Lane : quint8 { Training, Import, Playback, Inference, Store, Flow, Activity, Thumbnails, Sound, Findings };
inline constexpr std::size_t laneCount = 10;

class JobQueue : public QObject {
    Q_OBJECT

public:
    explicit JobQueue(QObject* parent = nullptr);
    /// Cancels what can be cancelled, and waits. Jobs on the Store lane all run: they hold people's edits.
    ~JobQueue() override;

    /// Calls `work(JobContext&)` on the lane, then `done(Result)` on this object's thread, if the owner is still
    /// there. Only jobs with a title are announced.
    template <typename Work, typename Done>
    std::shared_ptr<Job> start(Lane lane, const QString& title, QObject* owner, Work work, Done done) {
        auto job = std::make_shared<Job>(title);
        enqueue(lane, job, [job, work = std::move(work), done = std::move(done), alive = QPointer(owner)] {
            return [result = std::make_shared<decltype(job->run(work))>(job->run(work)), done, alive] {
                if (alive) done(std::move(*result));
            };
        });
        return job;
    }

    /// The announced jobs that are waiting or running.
    QList<std::shared_ptr<Job>> unfinished() const;

Q_SIGNALS:
    void jobAdded(const std::shared_ptr<kinelens::Job>& job);

private:
    using Completion = std::function<void()>;
    void enqueue(Lane lane, const std::shared_ptr<Job>& job, std::function<Completion()> task);

    std::array<QThreadPool, laneCount> lanes_;
    QList<std::pair<Lane, std::shared_ptr<Job>>> pending_;
};

} // namespace kinelens
