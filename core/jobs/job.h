#pragma once

#include "core/jobs/job_context.h"
#include "core/result.h"

#include <QElapsedTimer>
#include <QStringList>

#include <atomic>
#include <mutex>

namespace kinelens {

/// One piece of work, shared between the thread that does it and those that watch it.
class Job : public JobContext {
public:
    enum class State : quint8 { Waiting, Running, Finished, Failed, Cancelled };

    struct Status {
        State state = State::Waiting;
        Progress progress;
        std::optional<double> secondsLeft;
        QStringList notes;
        QString error;

        bool isOver() const { return state != State::Waiting && state != State::Running; }
    };

    explicit Job(QString title = {}) : title_(std::move(title)) {}

    const QString& title() const { return title_; }
    Status status() const;
    void cancel();

    void report(const Progress& progress) override;
    void note(const QString& text) override;
    bool cancelRequested() const override { return cancelRequested_; }

    /// Does the work on the calling thread, unless it was cancelled while it waited.
    template <typename Work>
    auto run(const Work& work) {
        auto result = attempt([&] {
            begin();
            return work(*this);
        });
        end(result ? nullptr : &result.error());
        return result;
    }

private:
    void begin();
    void end(const Failure* failure);

    QString title_;
    std::atomic<bool> cancelRequested_ = false;
    mutable std::mutex mutex_;
    Status status_;
    QElapsedTimer stageTimer_;
    qint64 doneAtStageStart_ = 0;
};

} // namespace kinelens
