#include "actions/explain/inspector.h"

#include "core/skeleton/recorded_skeletons.h"
#include "models/engine_loader.h"

namespace kinelens {

void Inspector::load(const Project& project, const StoredRun& run, const Clip& clip, JobContext& job) {
    loadEngine().setThreadCount(threads_);
    if (run_ != run || !ensemble_) {
        clipKey_.clear();
        // One clip at a time gains nothing on a GPU, whose memory training may need.
        ensemble_.emplace(project, run, Hardware{.device = u"cpu"_s});
        run_ = run;
    }
    ensemble_->followClasses(project);
    QString key = clip.id;
    for (const StreamInfo& stream : clip.streams) {
        const Cut cut = stream.cut.value_or(Cut());
        key += u" %1 %2 %3 %4 %5 "_s.arg(stream.offsetUs)
                   .arg(stream.rate)
                   .arg(cut.beginUs)
                   .arg(cut.endUs)
                   .arg(cut.person) +
               stream.role + stream.arraysFile + stream.corrections.keys().join(u' ');
    }
    if (key == clipKey_) return;
    prepared_ = ensemble_->prepare(clip, openerOf(project), job);
    clipKey_ = key;
}

Inspection Inspector::storedAttention(const Project& project, const StoredRun& run, const Clip& clip) {
    if (run_ != run) {
        ensemble_.reset();
        stored_ = run.scores(true);
        run_ = run;
    }
    const qsizetype row = stored_.clips.indexOf(clip.id);
    const auto rowOf = [&](const Array& array) {
        return row >= 0 && row < array.shape()[0] ? array.row(row) : std::span<const float>();
    };
    const auto frames = rowOf(stored_.frameAttention), joints = rowOf(stored_.jointAttention);
    if (clip.streams.isEmpty() || (frames.empty() && joints.empty())) return {};
    const StreamInfo* skeleton = clip.stream(skeletonKindName);
    const StreamInfo& stream = skeleton != nullptr ? *skeleton : clip.streams.first();
    Explanation explanation{.title = u"Imported"_s, .kind = stream.kind, .measure = u"attention (imported)"_s};
    // The model's frames are taken to be spread evenly over the clip.
    const std::size_t count = frames.empty() ? 0 : project.openStream(stream)->frameTimes().size();
    for (std::size_t frame = 0; frame < count; ++frame)
        explanation.frames.push_back(frames[(2 * frame + 1) * frames.size() / (2 * count)]);
    if (skeleton != nullptr && joints.size() % layoutOf(stream.details).jointCount() == 0)
        explanation.parts.assign_range(joints);
    return {.layers = {explanation}};
}

Inspection Inspector::inspect(const Project& project, const StoredRun& run, const Clip& clip, JobContext& job,
                              const Contrast& contrast) {
    if (run.model() == scoresModelName && contrast.forClass.isEmpty()) return storedAttention(project, run, clip);
    load(project, run, clip, job);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): load made it
    return ensemble_->runOn(prepared_, !clip.piece, job, contrast);
}

QList<Guess> Inspector::guessWithout(const Project& project, const StoredRun& run, const Clip& clip, const Mask& mask,
                                     JobContext& job) {
    load(project, run, clip, job);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): load made it
    return ensemble_->guessWithout(prepared_, mask, job);
}

} // namespace kinelens
