#include "widgets/state/current_clip.h"

namespace kinelens {

CurrentClip::CurrentClip(OpenProject& project) : project_(project) {
    connect(&project, &OpenProject::shownRunsChanged, this, &CurrentClip::inspect);
    connect(&project, &OpenProject::labelsChanged, this, &CurrentClip::readHistory);
}

const Clip* CurrentClip::clip() const {
    return id_.isEmpty() ? nullptr : &project_.catalog().clip(id_);
}

const OpenStream* CurrentClip::stream(const QString& kind) const {
    const auto found = std::ranges::find(streams_, kind, [](const OpenStream& open) { return open.info.kind; });
    return found == streams_.end() ? nullptr : &*found;
}

const Explanation& CurrentClip::explanation() const {
    static const Explanation none;
    const QList<Explanation>& layers = inspection_.layers;
    const auto chosen = std::ranges::find(layers, layer_, &Explanation::title);
    if (chosen != layers.end()) return *chosen;
    return layers.isEmpty() ? none : layers.first();
}

void CurrentClip::chooseLayer(const QString& title) {
    layer_ = title;
    Q_EMIT inspectionChanged();
}

QList<Guess> CurrentClip::guesses() const {
    const ShownRun* shown = project_.run();
    const RunResults::Answer* answer = shown != nullptr ? shown->results->answer(id_) : nullptr;
    return answer != nullptr ? shown->results->guesses(*answer) : inspection_.guesses;
}

void CurrentClip::show(const QString& clipId) {
    if (std::exchange(id_, clipId) == clipId) return;
    history_.clear();
    openStreams();
    inspect();
    readHistory();
    Q_EMIT changed();
}

template <typename Work, typename Done>
void CurrentClip::request(Lane lane, const Work& work, const Done& done) {
    if (const auto earlier = latest_.value(lane)) earlier->cancel();
    const auto self = std::make_shared<std::weak_ptr<Job>>();
    latest_[lane] = project_.start(lane, {}, this, work, [this, lane, self, done](auto result) {
        if (self->lock() != latest_.value(lane)) return;
        if (!result) problem_ = result.error().message;
        done(std::move(result).value_or(typename decltype(result)::value_type()));
    });
    *self = latest_[lane];
}

void CurrentClip::openStreams() {
    request(
        Lane::Playback,
        [infos = id_.isEmpty() ? QList<StreamInfo>() : clip()->streams](const Project& project, JobContext&) {
            QList<OpenStream> streams;
            for (const StreamInfo& info : infos) {
                const auto stream = project.openStream(info);
                streams << OpenStream{.info = info, .stream = stream, .marks = stream->marks()};
            }
            // Frames are stepped through in the first: a video's if there is one, and slices of events last.
            std::ranges::stable_sort(
                streams, {}, [](const OpenStream& open) { return streamKinds().names().indexOf(open.info.kind); });
            return streams;
        },
        [this](QList<OpenStream> streams) {
            streams_ = std::move(streams);
            std::vector<std::int64_t> times;
            qint64 durationUs = 0;
            for (const OpenStream& open : std::as_const(streams_)) {
                durationUs = std::max(durationUs, open.info.toClipTime(open.info.durationUs));
                if (!times.empty()) continue; // frames are counted in the first stream
                for (const qint64 time : open.stream->frameTimes())
                    times.push_back(open.info.toClipTime(time));
            }
            playhead_.setClip(std::move(times), durationUs);
            measureActivity();
            Q_EMIT streamsArrived();
        });
}

void CurrentClip::measureActivity() {
    request(
        Lane::Activity,
        [streams = streams_](const Project&, JobContext& job) {
            QList<std::vector<float>> curves;
            for (const OpenStream& open : streams)
                curves << open.stream->activity(job);
            return curves;
        },
        [this](const QList<std::vector<float>>& curves) {
            for (qsizetype index = 0; index < curves.size(); ++index)
                streams_[index].activity = curves[index];
            Q_EMIT activityArrived();
        });
}

void CurrentClip::inspect() {
    inspection_ = {};
    inspecting_ = true;
    problem_.clear();
    Q_EMIT inspectionChanged();
    std::optional<std::pair<StoredRun, Clip>> subject;
    if (project_.run() != nullptr && !id_.isEmpty()) subject = {project_.run()->run, *clip()};
    request(
        Lane::Inference,
        [inspector = inspector_, subject](const Project& project, JobContext& job) {
            return subject ? inspector->inspect(project, subject->first, subject->second, job) : Inspection();
        },
        [this](Inspection inspection) {
            inspection_ = std::move(inspection);
            inspecting_ = false;
            Q_EMIT inspectionChanged();
        });
}

void CurrentClip::readHistory() {
    request(
        Lane::Store, [id = id_](const Project& project, JobContext&) { return loadHistory(project, id); },
        [this](QList<Edit> history) {
            history_ = std::move(history);
            Q_EMIT historyArrived();
        });
}

} // namespace kinelens
