#pragma once

#include "actions/loaded_model.h"
#include "actions/predict.h"
#include "core/runs/class_folding.h"

namespace kinelens {

/// The networks behind a run: its own, or those of a fusion's parts. It belongs to one thread.
class Ensemble {
public:
    Ensemble(const Project& project, const StoredRun& run);

    /// A stream, opened when it is needed.
    struct Input {
        QString kind;
        QJsonObject details;
        std::function<std::shared_ptr<const Stream>()> open;
    };

    /// A fusion is explained by each of its networks as a whole, and a single network by each layer. Throws if a
    /// network has no input that fits.
    Inspection runOn(const QList<Input>& inputs, bool explain, const JobContext& job) const;

    bool takes(const Project& project, const Clip& clip) const;
    /// The likeliest class of each span but for the background, from its plain sample alone. A span that shows nothing
    /// has a probability of 0.
    QList<Guess> classify(const Project& project, const Clip& clip, const QList<Piece>& spans,
                          const JobContext& job) const;

    /// Takes up classes that have been renamed or merged since.
    void followClasses(const Project& project);

private:
    struct Member {
        QString name;
        float weight;
        LoadedModel model;
    };

    void add(const Project& project, const StoredRun& run, double weight, int depth);

    std::vector<Member> members_;
    ClassFolding folding_{{}, {}};
};

} // namespace kinelens
