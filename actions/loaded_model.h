#pragma once

#include "actions/hardware.h"
#include "core/jobs/job_context.h"
#include "core/store/run_store.h"
#include "models/model.h"

#include <mutex>

namespace kinelens {

inline StreamOpener openerOf(const Project& project) {
    return std::bind_front(&Project::openStream, &project);
}

/// What has to be made up for a pipeline to take those of the clips that it can take, each said once.
QStringList inventionsFor(const Pipeline& pipeline, const Recipe& recipe, const QList<const Clip*>& clips);

/// A run's pipeline and network, in memory. It belongs to one thread.
struct LoadedModel {
    RunRecord record;
    const Model* model = nullptr;
    std::unique_ptr<Pipeline> pipeline;
    std::unique_ptr<engine::Network> network;
    Hardware hardware;

    /// With the first weights that its seed gives.
    static LoadedModel untrained(RunRecord record, const Hardware& hardware);
    static LoadedModel of(const StoredRun& run, const Hardware& hardware);

    /// How many clips go through the network at a time, on each rank.
    qint64 clipsAtOnce() const;

    /// The clip's stream that this model reads, or null if it has none that fits and can be opened.
    const StreamInfo* streamOf(const Project& project, const Clip& clip) const;

    /// The network's outputs. The logits are the mean over the run's test samplings; the rest is of the plain samples.
    /// With a direction among the classes, it explains by the evidence for that.
    NamedArrays infer(std::vector<Showing> batch, bool explain, const JobContext& job,
                      const Array& direction = {}) const;
};

/// Some clips, as one model's pipeline prepares them. They are kept in memory as far as a budget allows, and read
/// again from the project past that.
class SampleSet {
public:
    SampleSet(const Project& project, const LoadedModel& model, QList<const Clip*> clips, JobContext& job);

    /// Reads ahead, in the order in which the clips are stored.
    void preload();
    /// Any thread may ask.
    NamedArrays trainingBatch(std::span<const engine::Draw> draws);
    /// Whether training would show each clip as it is, whatever the seed.
    bool isNeverAugmented();
    /// Runs the model on each clip, unaugmented. With no stage it reports no progress.
    Scores score(const QString& stage);

private:
    std::shared_ptr<const Sample> sample(qsizetype index);

    const Project& project_;
    const LoadedModel& model_;
    QList<const Clip*> clips_;
    JobContext& job_;
    std::mutex preparing_;
    std::vector<std::shared_ptr<const Sample>> kept_;
    std::size_t keptBytes_ = 0;
};

} // namespace kinelens
