#pragma once

#include "core/flow/tvl1.h"
#include "core/video/frame_source.h"

#include <span>

namespace kinelens {

/// Of a Format_Grayscale8 image, which must outlive it.
inline GreyView viewOf(const QImage& grey) {
    return {grey.constBits(), grey.width(), grey.height(), grey.bytesPerLine()};
}

/// Throws if TV-L1 would need more than about 3 GB.
void checkFlowSize(QSize size);

/// TV-L1 from frame to frame of a video, a pair on each core. It belongs to one thread.
class VideoFlow {
public:
    VideoFlow(std::unique_ptr<FrameSource> frames, QSize size);

    /// From each of these frames to the next of them. `take(index, flow)` is called on any thread, and may throw.
    void forEachPair(std::span<const qsizetype> frames, const std::function<void(qsizetype, const FlowField&)>& take);

private:
    std::unique_ptr<FrameSource> frames_;
    QSize size_;
    std::vector<Tvl1> solvers_;
};

/// OpenCV's DIS, which is rougher than TV-L1 but needs no waiting. Its module is loaded on first use.
FlowField previewFlow(GreyView first, GreyView second);

} // namespace kinelens
