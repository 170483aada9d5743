#include "widgets/state/current_clip.h"

#include "core/pieces.h"
#include "core/skeleton/skeleton_in_picture.h"
#include "core/streams/waveform.h"

namespace kinelens {

CurrentClip::CurrentClip(OpenProject& project) : project_(project) {
    connect(&project, &OpenProject::shownRunsChanged, this, &CurrentClip::inspect);
    connect(&project, &OpenProject::labelsChanged, this, &CurrentClip::followEdits);
}

const Clip* CurrentClip::clip() const {
    return id_.isEmpty() ? nullptr : &project_.catalog().clip(id_);
}

const OpenStream* CurrentClip::stream(const QString& kind) const {
    const auto found = std::ranges::find(streams_, kind, [](const OpenStream& open) { return open.info.kind; });
    return found == streams_.end() ? nullptr : &*found;
}

const OpenStream* CurrentClip::skeletonIn(const StreamInfo& video) const {
    QList<StreamInfo> infos;
    for (const OpenStream& open : streams_)
        infos << open.info;
    const StreamInfo* found =
        std::ranges::contains(infos, video.role, &StreamInfo::role) ? kinelens::skeletonIn(video, infos) : nullptr;
    return found == nullptr ? nullptr : &streams_[found - infos.constData()];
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

void CurrentClip::askFor(const Contrast& contrast) {
    if (std::exchange(asked_, contrast) != contrast) inspect();
}

Contrast CurrentClip::contrast() const {
    const ShownRun* shown = project_.run();
    const RunResults::Answer* answer = shown != nullptr ? shown->results->answer(id_) : nullptr;
    if (asked_.forClass.isEmpty() || clip() == nullptr || shown == nullptr) return {};
    QStringList likely; // the label first, if the run knows it
    if (shown->results->record().indexOfClass(clip()->label) >= 0) likely << clip()->label;
    for (const Guess& guess : answer != nullptr ? shown->results->guesses(*answer) : QList<Guess>())
        likely << guess.actionClass.id;
    Contrast own = asked_;
    if (own.forClass == itsPrediction)
        own.forClass = answer != nullptr ? shown->results->predictedClass(*answer).id : QString();
    likely.removeAll(own.forClass);
    if (own.againstClass == itsRival) own.againstClass = likely.value(0);
    if (own.againstClass == own.forClass) own.againstClass.clear();
    return own;
}

void CurrentClip::setMask(const Mask& mask) {
    if (std::exchange(mask_, mask) != mask) Q_EMIT maskChanged();
}

void CurrentClip::setSideViews(const QList<SideView>& views) {
    if (sideViews_.isEmpty() && views.isEmpty()) return;
    sideViews_ = views;
    Q_EMIT sideViewsChanged();
}

QList<Guess> CurrentClip::guesses() const {
    const ShownRun* shown = project_.run();
    const RunResults::Answer* answer = shown != nullptr ? shown->results->answer(id_) : nullptr;
    return answer != nullptr ? shown->results->guesses(*answer) : inspection_.guesses.mid(0, 5);
}

void CurrentClip::show(const QString& clipId) {
    if (std::exchange(id_, clipId) == clipId) return;
    history_.clear();
    intervalId_.clear();
    playhead_.expectClip();
    openStreams();
    inspect();
    readHistory();
    Q_EMIT changed();
}

void CurrentClip::selectInterval(const QString& intervalId) {
    if (std::exchange(intervalId_, intervalId) == intervalId) return;
    if (project_.run() != nullptr && project_.run()->results->record().isOfIntervals()) inspect();
    Q_EMIT selectionChanged();
}

void CurrentClip::followEdits() {
    readHistory();
    const auto placeOf = [](const StreamInfo& info) {
        return std::tie(info.role, info.offsetUs, info.rate, info.arraysFile, info.corrections);
    };
    if (clip() == nullptr || std::ranges::equal(clip()->streams, askedFor_, {}, placeOf, placeOf)) return;
    playhead_.expectClip();
    playhead_.seekToMark(openId_ == id_ ? playhead_.timeUs() : 0);
    openStreams();
    inspect();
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
    askedFor_ = id_.isEmpty() ? QList<StreamInfo>() : clip()->streams;
    request(
        Lane::Playback,
        [infos = askedFor_, open = openId_ == id_ ? streams_ : QList<OpenStream>()](const Project& project,
                                                                                    JobContext&) {
            QList<OpenStream> streams;
            for (const StreamInfo& info : infos) {
                // A video keeps its decoded frames while its skeleton is corrected.
                const auto same = std::ranges::find_if(open, [&](const OpenStream& one) {
                    return std::tie(one.info.role, one.info.rate, one.info.arraysFile, one.info.details,
                                    one.info.corrections) ==
                           std::tie(info.role, info.rate, info.arraysFile, info.details, info.corrections);
                });
                const std::shared_ptr<const Stream> stream =
                    same != open.end() ? same->stream : project.openStream(info);
                streams << OpenStream{.info = info, .stream = stream, .marks = stream->marks()};
            }
            // Frames are stepped through in the first: a video's if there is one, and slices of events last.
            std::ranges::stable_sort(
                streams, {}, [](const OpenStream& open) { return streamKinds().names().indexOf(open.info.kind); });
            return streams;
        },
        [this](QList<OpenStream> streams) {
            streams_ = std::move(streams);
            openId_ = id_;
            setFrames();
            measureSound();
            Q_EMIT streamsArrived();
        });
}

void CurrentClip::setFrames() {
    std::vector<std::int64_t> times;
    qint64 durationUs = clip() != nullptr && streams_.isEmpty() ? clip()->endUs() : 0, stepUs = 33'333;
    for (const OpenStream& open : std::as_const(streams_)) {
        durationUs = std::max(durationUs, open.info.toClipTime(open.info.durationUs));
        if (!times.empty()) continue; // frames are counted in the first stream
        for (const qint64 time : open.stream->frameTimes())
            times.push_back(open.info.toClipTime(time));
        stepUs = std::max<qint64>(1, durationUs / std::max<qint64>(1, std::ssize(times)));
    }
    // Past that stream's end, or with annotations alone, there must still be frames to step through.
    const qint64 fromUs = streams_.isEmpty() ? 0 : streams_.first().info.toClipTime(streams_.first().info.durationUs);
    constexpr qint64 mostAdded = 1'000'000;
    stepUs = std::max(stepUs, (durationUs - fromUs) / mostAdded);
    if (durationUs - fromUs <= 2 * stepUs && !streams_.isEmpty()) durationUs = fromUs;
    for (qint64 time = fromUs; time < durationUs; time += stepUs)
        times.push_back(time);
    playhead_.setClip(std::move(times), durationUs);
}

void CurrentClip::measureSound() {
    request(
        Lane::Activity,
        [first = streams_.mid(0, 1)](const Project&, JobContext& job) {
            // A video whose sound is damaged can still be labelled.
            const auto waveform = attempt([&] {
                return first.isEmpty() ? std::vector<float>()
                                       : waveformOf(*first[0].stream, first[0].info.durationUs, job);
            });
            return waveform.value_or(std::vector<float>());
        },
        [this](std::vector<float> waveform) {
            if (!waveform.empty()) {
                streams_.first().waveform = std::move(waveform);
                Q_EMIT activityArrived();
            }
            measureActivity();
        });
}

void CurrentClip::measureActivity() {
    request(
        Lane::Activity,
        [streams = streams_](const Project&, JobContext& job) {
            QList<OpenStream> measured = streams;
            for (OpenStream& open : measured) {
                open.activity = open.stream->activity(job);
                open.doubts = open.stream->doubts(job);
            }
            return measured;
        },
        [this](const QList<OpenStream>& measured) {
            if (!measured.isEmpty()) streams_ = measured;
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
    if (subject && project_.run()->results->record().isOfIntervals()) {
        const Interval* one = interval();
        if (one != nullptr && !one->isPoint())
            subject->second = pieceOf(*clip(), {id_, one->id, one->beginUs, one->endUs, one->person});
        else
            subject.reset();
    }
    request(
        Lane::Inference,
        [inspector = inspector_, subject, asked = contrast()](const Project& project, JobContext& job) {
            return subject ? inspector->inspect(project, subject->first, subject->second, job, asked) : Inspection();
        },
        [this](Inspection inspection) {
            inspection_ = std::move(inspection);
            inspecting_ = false;
            Q_EMIT inspectionChanged();
        });
    Q_EMIT inspectionStarted();
}

void CurrentClip::readHistory() {
    request(
        Lane::Store,
        [id = id_](const Project& project, JobContext&) {
            return id.isEmpty() ? QList<Edit>() : loadHistory(project, id, 200);
        },
        [this](QList<Edit> history) {
            history_ = std::move(history);
            Q_EMIT historyArrived();
        });
}

} // namespace kinelens
