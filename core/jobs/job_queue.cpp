#include "core/jobs/job_queue.h"

#ifdef Q_OS_LINUX
#include <sys/resource.h>
#include <unistd.h>
#endif

namespace kinelens {
namespace {

/// Long jobs use every core, but give way to the window at once. The threads that they start inherit this.
void giveWayToTheWindow() {
#ifdef Q_OS_LINUX
    // Linux ignores QThread's priorities. Any nicer, and other programs on a busy machine would starve the job.
    setpriority(PRIO_PROCESS, gettid(), 5);
#else
    QThread::currentThread()->setPriority(QThread::LowestPriority);
#endif
}

} // namespace

JobQueue::JobQueue(QObject* parent) : QObject(parent) {
    for (QThreadPool& lane : lanes_) {
        lane.setMaxThreadCount(1);
        lane.setExpiryTimeout(-1);
    }
}

JobQueue::~JobQueue() {
    for (const auto& [lane, job] : pending_)
        if (lane != Lane::Store) job->cancel();
    for (QThreadPool& lane : lanes_)
        lane.waitForDone();
}

QList<std::shared_ptr<Job>> JobQueue::unfinished() const {
    QList<std::shared_ptr<Job>> jobs;
    for (const auto& [lane, job] : pending_)
        if (!job->title().isEmpty() && !job->status().isOver()) jobs << job;
    return jobs;
}

void JobQueue::enqueue(Lane lane, const std::shared_ptr<Job>& job, std::function<Completion()> task) {
    pending_.emplaceBack(lane, job);
    lanes_.at(static_cast<std::size_t>(lane)).start([this, lane, job, task = std::move(task)] {
        if (lane != Lane::Playback && lane != Lane::Inference && lane != Lane::Store) giveWayToTheWindow();
        QMetaObject::invokeMethod(
            this,
            [this, lane, job, complete = task()] {
                pending_.removeOne(std::pair(lane, job));
                complete();
            },
            Qt::QueuedConnection);
    });
    if (!job->title().isEmpty()) Q_EMIT jobAdded(job);
}

} // namespace kinelens
