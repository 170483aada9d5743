#include "core/flow/video_flow.h"

#include "core/flow/dis/dis.h"
#include "core/modules.h"
#include "core/parallel.h"

#include <QScopeGuard>

namespace kinelens {
namespace {

constexpr qint64 mostPixels = 36'000'000;

} // namespace

void checkFlowSize(QSize size) {
    if (qint64{size.width()} * size.height() > mostPixels) fail(u"Flow takes pictures of up to 36 million pixels."_s);
}

VideoFlow::VideoFlow(std::unique_ptr<FrameSource> frames, QSize size) : frames_(std::move(frames)), size_(size) {
    checkFlowSize(size);
    solvers_ = std::vector<Tvl1>(std::min<qint64>(threadCount(), mostPixels / size.width() / size.height()));
}

void VideoFlow::forEachPair(std::span<const qsizetype> frames,
                            const std::function<void(qsizetype, const FlowField&)>& take) {
    std::mutex mutex; // the threads take turns at the decoder
    qsizetype next = 0;
    QImage last;
    const auto grey = [&](qsizetype index) { return frames_->at(frames[index])(size_, QImage::Format_Grayscale8); };
    parallelFor(std::ssize(solvers_), [&](qsizetype solver) {
        const auto stopTheOthers = qScopeGuard([&] {
            const std::scoped_lock lock(mutex);
            next = std::ssize(frames);
        });
        for (std::unique_lock lock(mutex); next + 1 < std::ssize(frames); lock.lock()) {
            const qsizetype pair = next++;
            const QImage first = pair == 0 ? grey(0) : std::exchange(last, {});
            if (first.isNull()) return; // another thread has just failed to read it
            const QImage second = last = grey(pair + 1);
            lock.unlock();
            take(pair, solvers_[solver].between(viewOf(first), viewOf(second)));
        }
    });
}

FlowField previewFlow(GreyView first, GreyView second) {
    static const auto* const dis = loadModule<DisFlow>(KINELENS_MODULE, "kinelensDis", u"the preview of flow"_s);
    return dis->between(first, second);
}

} // namespace kinelens
