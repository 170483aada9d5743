#include "core/jobs/job.h"

namespace kinelens {

Job::Status Job::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

void Job::cancel() {
    const std::scoped_lock lock(mutex_);
    cancelRequested_ = true;
    if (status_.state == State::Waiting) status_.state = State::Cancelled;
}

void Job::report(const Progress& progress) {
    const std::scoped_lock lock(mutex_);
    if (!stageTimer_.isValid() || progress.stage != status_.progress.stage) {
        stageTimer_.start();
        doneAtStageStart_ = progress.done; // a resumed run does not start at 0
        status_.secondsLeft.reset();
    }
    constexpr qint64 enoughToJudgeMs = 500;
    if (const qint64 done = progress.done - doneAtStageStart_; done > 0 && stageTimer_.elapsed() > enoughToJudgeMs)
        status_.secondsLeft = static_cast<double>(stageTimer_.elapsed() * (progress.total - progress.done)) / 1000 /
                              static_cast<double>(done);
    status_.progress = progress;
}

void Job::note(const QString& text) {
    const std::scoped_lock lock(mutex_);
    status_.notes << text;
}

void Job::begin() {
    const std::scoped_lock lock(mutex_);
    stopIfCancelled();
    status_.state = State::Running;
}

void Job::end(const Failure* failure) {
    const std::scoped_lock lock(mutex_);
    status_.secondsLeft.reset();
    status_.state = State::Finished;
    if (failure == nullptr) return;
    status_.state = failure->cancelled ? State::Cancelled : State::Failed;
    status_.error = failure->message;
}

} // namespace kinelens
