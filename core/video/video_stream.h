#pragma once

#include "core/streams/stream.h"
#include "core/video/codecs.h"

#include <mutex>

namespace kinelens {

class ReadAhead;

inline constexpr auto videoKindName = "video"_L1;

/// A video file or a folder of images, which stays where it is. Its pictures come upright.
class VideoStream final : public Stream {
public:
    explicit VideoStream(StoredStream stored);
    VideoStream(const std::shared_ptr<const VideoStream>& whole, Cut part);
    ~VideoStream() override;

    const std::vector<std::int64_t>& frameTimes() const override { return times_; }
    /// The mean change of brightness since the frame before, from 0 to 1. The first call decodes every frame.
    std::vector<float> activity(const JobContext& job) const override;
    QImage thumbnail(QSize room) const override;
    QList<QImage> glimpses(QSize room, std::span<const qsizetype> frames) const override;
    std::unique_ptr<SoundSource> openSound() const override;
    std::shared_ptr<Stream> cut(Cut part) const override;
    Cache cache() const override { return stored_.cache; }

    /// The video is null unless this one is a part of it.
    const std::pair<std::shared_ptr<const VideoStream>, Cut>& cutFrom() const { return cutFrom_; }

    /// The count of its pixels.
    QSize pixels() const { return {stored_.details[u"width"].toInt(), stored_.details[u"height"].toInt()}; }
    /// Its size in square pixels.
    QSize shape() const;

    /// A reader of its own, for going through many frames.
    std::unique_ptr<FrameSource> openFrames() const;
    /// For playing and stepping, in either direction, from any thread.
    Picture pictureAt(qsizetype frame) const;

private:
    StoredStream stored_;
    std::vector<std::int64_t> times_;
    std::shared_ptr<const FrameIndex> index_; ///< Null for images.
    std::pair<std::shared_ptr<const VideoStream>, Cut> cutFrom_;
    qsizetype firstFrame_ = 0;
    mutable std::mutex mutex_;
    mutable std::unique_ptr<ReadAhead> readAhead_;
};

StreamKind videoKind();

Recording recordingOf(const ScannedVideo& video, const QString& path);

/// The frames that models and flow go by: all of them up to 37 a second, and of faster video about 30.
std::vector<qsizetype> steadyFrames(std::span<const std::int64_t> frameTimes, double clockRate = 1);

} // namespace kinelens
