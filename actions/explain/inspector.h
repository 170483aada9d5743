#pragma once

#include "actions/ensemble.h"

namespace kinelens {

/// Asks a run about one clip at a time. It keeps the last run's networks and the last clip's samples, and belongs to
/// one thread.
class Inspector {
public:
    /// The window takes one thread, and leaves the others to training. 0 is all.
    explicit Inspector(int threads = 1) : threads_(threads) {}

    /// A piece of a clip gets only its scores. Imported scores give the attention that came with them.
    Inspection inspect(const Project& project, const StoredRun& run, const Clip& clip, JobContext& job,
                       const Contrast& contrast = {});
    /// Every class, the likeliest first. The mask is on the clip's clock.
    QList<Guess> guessWithout(const Project& project, const StoredRun& run, const Clip& clip, const Mask& mask,
                              JobContext& job);

private:
    void load(const Project& project, const StoredRun& run, const Clip& clip, JobContext& job);
    Inspection storedAttention(const Project& project, const StoredRun& run, const Clip& clip);

    int threads_;
    std::optional<StoredRun> run_;
    std::optional<Ensemble> ensemble_;
    Scores stored_;
    QString clipKey_;
    Ensemble::Prepared prepared_;
};

} // namespace kinelens
