#include "core/flow/flow_stream.h"

#include "core/flow/computed_flow.h"
#include "core/flow/flow_files.h"
#include "core/video/frame_files.h"

namespace kinelens {
namespace {

class StoredFlow final : public FlowStream {
public:
    explicit StoredFlow(StoredStream stored)
        : stored_(std::move(stored)), times_(stored_.frameTimes()), files_(FrameFiles::of(stored_)),
          bound_(static_cast<float>(stored_.details.value(u"bound").toDouble())) {
        if (times_.empty() || files_.names.size() != (bound_ > 0 ? 2 : 1) * std::ssize(times_))
            fail(u"The stored list of its files is damaged."_s);
    }

    const std::vector<std::int64_t>& frameTimes() const override { return times_; }
    double clockRate() const override { return stored_.rate; }
    Cache cache() const override { return stored_.cache; }
    QSize size() const override { return {stored_.details[u"width"].toInt(), stored_.details[u"height"].toInt()}; }

    FlowField at(qsizetype frame, const JobContext& /*job*/) const override {
        stored_.existingFile();
        const QString path = files_.path(bound_ > 0 ? 2 * frame : frame);
        FlowField flow = bound_ > 0 ? readDenseflow(path, files_.path(2 * frame + 1), bound_) : readFlo(path);
        if (QSize(flow.width, flow.height) != size()) fail(u"%1 is not of the size of the first frame."_s.arg(path));
        return flow;
    }

    std::vector<float> activity(const JobContext& job) const override {
        std::vector<float> motion;
        for (qsizetype frame = 0; frame < std::ssize(times_); ++frame) {
            job.stopIfCancelled();
            motion.push_back(at(frame, job).meanLength());
        }
        return motion;
    }

private:
    StoredStream stored_;
    std::vector<std::int64_t> times_;
    FrameFiles files_;
    float bound_; ///< 0 for .flo files.
};

class FlowPart final : public FlowStream {
public:
    FlowPart(std::shared_ptr<const FlowStream> whole, Cut part)
        : whole_(std::move(whole)), frames_(framesIn(whole_->frameTimes(), part)),
          times_(timesOf(whole_->frameTimes(), frames_)) {}

    const std::vector<std::int64_t>& frameTimes() const override { return times_; }
    double clockRate() const override { return whole_->clockRate(); }
    Cache cache() const override { return whole_->cache().part(u"%1 %2"_s.arg(frames_.begin).arg(frames_.end)); }
    QSize size() const override { return whole_->size(); }
    FlowField at(qsizetype frame, const JobContext& job) const override {
        return whole_->at(frames_.begin + frame, job);
    }
    bool isReady(qsizetype frame) const override { return whole_->isReady(frames_.begin + frame); }

    std::vector<float> activity(const JobContext& job) const override {
        return {std::from_range,
                whole_->activity(job) | std::views::drop(frames_.begin) | std::views::take(times_.size())};
    }

private:
    std::shared_ptr<const FlowStream> whole_;
    RowRange frames_;
    std::vector<std::int64_t> times_;
};

} // namespace

std::shared_ptr<Stream> FlowStream::cut(Cut part) const {
    return std::make_shared<FlowPart>(shareAs<FlowStream>(), part);
}

float FlowStream::toStandard(qsizetype frame) const {
    const std::vector<std::int64_t>& times = frameTimes();
    const qsizetype next = std::min<qsizetype>(frame + 1, std::ssize(times) - 1);
    const float seconds =
        next == 0 ? 1 / 30.0F
                  : static_cast<float>(times[next] - times[next - 1]) / static_cast<float>(1e6 * clockRate());
    return 240 / static_cast<float>(std::min(size().width(), size().height())) *
           std::clamp(seconds, 1 / 37.5F, 1 / 23.9F) / seconds;
}

std::shared_ptr<const FlowStream> flowOf(const Stream& stream) {
    const auto video = stream.shareAs<VideoStream>();
    if (!video) return stream.shareAs<FlowStream>();
    // The parts of a video share its flow.
    const auto& [whole, part] = video->cutFrom();
    if (whole) return flowOf(*whole)->cut(part)->shareAs<FlowStream>();
    return std::make_shared<ComputedFlow>(video);
}

StreamKind flowKind() {
    return {.name = flowKindName,
            .noun = u"optical flow"_s,
            .activityName = u"mean flow"_s,
            .open = [](StoredStream stored) { return std::make_shared<StoredFlow>(std::move(stored)); }};
}

} // namespace kinelens
