#pragma once

#include "core/flow/flow_stream.h"
#include "core/video/frame_source.h"
#include "models/video/hands_stream.h"

namespace kinelens {

/// ImageNet's.
inline constexpr QRgb meanColour = qRgb(124, 116, 104);

/// Makes the pictures that a backbone gets, of a video's frames, its hands or flow. It holds a decoder, so keep none
/// for long.
class ShotReader {
public:
    ShotReader(const Stream& stream, bool ofFlow);

    /// The times of the frames that shots number, on the stream's clock.
    const std::vector<std::int64_t>& frameTimes() const { return source_->frameTimes(); }
    /// Those of them that a model goes by.
    std::vector<qsizetype> usableFrames() const;
    QSize shape() const;

    /// Shots x side x side x 3 bytes. It is quickest for shots in the order of their frames.
    Array read(std::span<const Shot> shots, int side, const JobContext& job);

private:
    std::shared_ptr<const FlowStream> flow_;
    std::shared_ptr<const HandsStream> hands_;
    std::shared_ptr<const Stream> source_; ///< That, or the video.
    std::unique_ptr<FrameSource> frames_;
};

} // namespace kinelens
