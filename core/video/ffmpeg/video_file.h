#pragma once

#include "core/video/codecs.h"
#include "core/video/ffmpeg/handles.h"

namespace kinelens::ffmpeg {

/// The video of a file, as numbered packets and as the frames that those decode to.
class VideoFile {
public:
    VideoFile(QString path, int threads);

    const AVStream& stream() const { return *stream_; }
    int videoTracks() const { return videoTracks_; }
    AVRational frameRate() const { return av_guess_frame_rate(input_.get(), stream_, nullptr); }
    AVRational pixelAspect(AVFrame& frame) const { return av_guess_sample_aspect_ratio(input_.get(), stream_, &frame); }

    /// Null at the end. It holds until the next call.
    const AVPacket* nextPacket();
    /// Null at the end. `onPacket` hears of each packet that was read for it.
    Frame nextFrame(const std::function<void(const AVPacket&)>& onPacket = {});
    /// The number of the packet that made a frame.
    static std::int64_t packetOf(const AVFrame& frame) { return reinterpret_cast<std::intptr_t>(frame.opaque); }

    /// Goes to an entry's packet, by seeking to that of `near`, which is no later. Returns false if it overshot.
    bool seek(const FrameIndex::Entry& entry, const FrameIndex::Entry& near);
    /// Goes to a packet by reading all before it.
    void rewindTo(std::int64_t packet);

private:
    void openInput();
    void startDecodingAt(std::int64_t packet);

    QString path_;
    Input input_;
    AVStream* stream_ = nullptr;
    int videoTracks_ = 0;
    Coder decoder_;
    Packet packet_{av_packet_alloc()};
    std::int64_t packetNumber_ = -1;
    bool packetIsUnread_ = false;
};

} // namespace kinelens::ffmpeg
