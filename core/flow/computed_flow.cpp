#include "core/flow/computed_flow.h"

namespace kinelens {
namespace {

constexpr float stepsInPixel = 16;

/// Each value less the one above it, which is mostly small, with low and high bytes apart so that they compress.
void pack(const FlowField& flow, std::span<char> bytes) {
    const std::size_t count = 2 * flow.steps.size(), row = std::size_t{2} * flow.width;
    std::vector<std::int16_t> values(row + count);
    auto next = values.begin() + static_cast<std::ptrdiff_t>(row);
    for (const FlowField::Step step : flow.steps)
        for (const float part : {step.u, step.v})
            *next++ = static_cast<std::int16_t>(qRound(std::clamp(part * stepsInPixel, -16'000.0F, 16'000.0F)));
    for (std::size_t at = 0; at < count; ++at) {
        const int change = values[row + at] - values[at] + 128;
        bytes[at] = static_cast<char>(change);
        bytes[count + at] = static_cast<char>(change >> 8);
    }
}

void unpack(std::span<const char> bytes, FlowField& flow) {
    const std::size_t count = 2 * flow.steps.size();
    const auto change = [&](std::size_t at) {
        return static_cast<float>(static_cast<uchar>(bytes[at]) + 256 * static_cast<qint8>(bytes[count + at]) - 128) /
               stepsInPixel;
    };
    const auto width = static_cast<std::size_t>(flow.width);
    for (std::size_t at = 0; at < flow.steps.size(); ++at) {
        const FlowField::Step above = at < width ? FlowField::Step() : flow.steps[at - width];
        flow.steps[at] = {above.u + change(2 * at), above.v + change(2 * at + 1)};
    }
}

qsizetype frameBytes(QSize size) {
    return qsizetype{4} * size.width() * size.height();
}

} // namespace

ComputedFlow::ComputedFlow(std::shared_ptr<const VideoStream> video)
    : video_(std::move(video)), videoFrames_(steadyFrames(video_->frameTimes())) {
    const QSize shape = video_->shape();
    constexpr int shortSide = 240, longSide = 720;
    size_ = shape.boundedTo(shape.scaled(shortSide, shortSide, Qt::KeepAspectRatioByExpanding))
                .boundedTo(shape.scaled(longSide, longSide, Qt::KeepAspectRatio))
                .expandedTo({1, 1});
    if (videoFrames_.size() == 1) videoFrames_.push_back(0);
    for (const qsizetype frame : std::span(videoFrames_).first(videoFrames_.size() - 1))
        times_.push_back(video_->frameTimes()[frame]);
}

QString ComputedFlow::keyOf(qsizetype block) const {
    return u"flow %1 block %2"_s.arg(version).arg(block);
}

QByteArray ComputedFlow::remembered(qsizetype block) const {
    const std::scoped_lock lock(recentMutex_);
    for (const auto& [index, bytes] : recent_)
        if (index == block) return bytes;
    return {};
}

bool ComputedFlow::isReady(qsizetype frame) const {
    return !remembered(frame / framesInBlock).isEmpty() || video_->cache().has(keyOf(frame / framesInBlock));
}

QByteArray ComputedFlow::compute(qsizetype block, const JobContext& job) const {
    const std::scoped_lock lock(solverMutex_);
    if (!solver_) solver_.emplace(video_->openFrames(), size_);
    const qsizetype first = block * framesInBlock,
                    frames = std::min<qsizetype>(framesInBlock, std::ssize(times_) - first);
    QByteArray bytes(frames * frameBytes(size_), Qt::Uninitialized);
    const std::span<char> all(bytes);
    solver_->forEachPair(std::span(videoFrames_).subspan(first, frames + 1),
                         [&](qsizetype pair, const FlowField& flow) {
                             job.stopIfCancelled();
                             pack(flow, all.subspan(pair * frameBytes(size_)));
                         });
    return bytes;
}

FlowField ComputedFlow::at(qsizetype frame, const JobContext& job) const {
    const qsizetype block = frame / framesInBlock, start = frame % framesInBlock * frameBytes(size_);
    QByteArray bytes = remembered(block);
    if (bytes.isEmpty()) {
        bytes = video_->cache().findOrMake(keyOf(block), [&] { return compute(block, job); });
        const std::scoped_lock lock(recentMutex_);
        recent_.emplace_front(block, bytes);
        constexpr std::size_t mostRemembered = 8;
        if (recent_.size() > mostRemembered) recent_.pop_back();
    }
    if (bytes.size() < start + frameBytes(size_)) fail(u"The project's cache is damaged. Delete its folder cache."_s);
    FlowField flow(size_.width(), size_.height());
    unpack(std::span(std::as_const(bytes)).subspan(start), flow);
    return flow;
}

FlowField ComputedFlow::preview(qsizetype frame) const {
    const auto grey = [&](qsizetype at) {
        return video_->pictureAt(videoFrames_[at])(size_, QImage::Format_Grayscale8);
    };
    const QImage second = grey(frame + 1), first = grey(frame);
    return previewFlow(viewOf(first), viewOf(second));
}

} // namespace kinelens
