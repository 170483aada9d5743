#pragma once

#include "core/jobs/job_context.h"
#include "core/text.h"

namespace kinelens {

/// The context for one of a job's equal steps. It turns the step's progress into that of the whole.
class StepJob final : public JobContext {
public:
    StepJob(JobContext& whole, qint64 steps) : whole_(whole), steps_(steps) {}

    void begin(qint64 step, const QString& name) {
        stopIfCancelled();
        step_ = step;
        name_ = name;
        share_ = 0;
        report({});
    }

    void report(const Progress& progress) override {
        constexpr qint64 shares = 10'000;
        if (progress.stage == stage && progress.total > 0) share_ = shares * progress.done / progress.total;
        QString detail = u"%1 (%2 of %3)"_s.arg(name_, QString::number(step_ + 1), QString::number(steps_));
        if (!progress.stage.isEmpty() && progress.stage != stage && progress.total > 0)
            detail += u", %1 %2"_s.arg(progress.stage.toLower(), percent(static_cast<double>(progress.done) /
                                                                         static_cast<double>(progress.total)));
        if (!progress.detail.isEmpty()) detail += u", "_s + progress.detail;
        whole_.report({.stage = stage, .done = shares * step_ + share_, .total = shares * steps_, .detail = detail});
    }

    /// The steps tend to say the same things.
    void note(const QString& text) override {
        if (noted_.contains(text)) return;
        noted_ << text;
        whole_.note(text);
    }

    bool cancelRequested() const override { return whole_.cancelRequested(); }

private:
    static constexpr auto stage = "Training"_L1;

    JobContext& whole_;
    qint64 steps_;
    qint64 step_ = 0;
    qint64 share_ = 0;
    QString name_;
    QStringList noted_;
};

} // namespace kinelens
