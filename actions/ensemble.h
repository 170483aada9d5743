#pragma once

#include "actions/loaded_model.h"
#include "core/runs/class_folding.h"
#include "core/runs/run_results.h"

namespace kinelens {

struct Inspection {
    QList<Guess> guesses;
    QList<Explanation> layers;
    QList<InputView> inputs;
    QString inputKind;
};

/// Asks for the evidence for one class against another, or against all others. With none, attention is shown.
struct Contrast {
    QString forClass; ///< An id, as is the next.
    QString againstClass;

    bool operator==(const Contrast&) const = default;
};

/// The networks behind a run: its own, or those of a fusion's parts. It belongs to one thread.
class Ensemble {
public:
    Ensemble(const Project& project, const StoredRun& run, Hardware hardware);

    /// A clip as each network takes it.
    struct Taken {
        StreamInfo info;
        std::shared_ptr<const Stream> stream;
        std::shared_ptr<const Sample> sample;
    };
    using Prepared = QList<Taken>;

    /// Whether a network cannot do without a stream of that kind.
    bool needs(const QString& kind) const;
    /// What has to be made up for the networks to take the clip.
    QStringList inventionsFor(const Clip& clip) const;
    /// Throws if a network has no input that fits.
    Prepared prepare(const Clip& clip, const StreamOpener& opener, const JobContext& job) const;
    /// A fusion is explained by each of its networks as a whole, and a single network by each layer.
    Inspection runOn(const Prepared& clip, bool explain, const JobContext& job, const Contrast& contrast = {}) const;
    /// Every class, the likeliest first. The mask is on the clip's clock.
    QList<Guess> guessWithout(Prepared clip, const Mask& mask, const JobContext& job) const;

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

    Array directionOf(const Contrast& contrast) const;
    void add(const Project& project, const StoredRun& run, double weight, int depth);

    Hardware hardware_;
    std::vector<Member> members_;
    ClassFolding folding_{{}, {}};
};

} // namespace kinelens
