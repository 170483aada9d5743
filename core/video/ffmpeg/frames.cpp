#include "core/video/ffmpeg/parts.h"
#include "core/video/ffmpeg/video_file.h"

namespace kinelens::ffmpeg {
namespace {

/// A frame is known by the packet that made it, so it is the same however it was reached.
class IndexedFrames final : public FrameSource {
public:
    IndexedFrames(const QString& path, std::shared_ptr<const FrameIndex> index, int threads)
        : index_(std::move(index)), file_(path, threads) {
        for (qsizetype frame = 0; frame < std::ssize(index_->packets); ++frame)
            framesByPacket_.emplace_back(index_->packets[frame], frame);
        std::ranges::sort(framesByPacket_);
        // Also before any seek: the first packet can name an encoder whose faults the decoder has to follow.
        decodeAhead();
    }

    Picture at(qsizetype frame, const Passing& passing) override {
        const std::vector<FrameIndex::Entry>& entries = index_->entries;
        const auto entry = std::ranges::upper_bound(entries, frame, {}, &FrameIndex::Entry::frame) - 1;
        if (frame + 1 < next_ || next_ < entry->frame || (frame < next_ && !last_)) startAt(entry - entries.begin());
        while (next_ <= frame) {
            if (!ahead_) decodeAhead();
            // Where a packet is too damaged to give a picture, the one before stays.
            if (ahead_ && (aheadNumber_ == next_ || !last_))
                last_ = pictureOf(Frame(av_frame_clone(ahead_.get())), index_->turnDegrees, index_->mirrored);
            if (aheadNumber_ == next_) ahead_.reset();
            if (!last_) fail(u"Frame %1 cannot be decoded."_s.arg(next_));
            if (next_++ < frame && passing) passing(next_ - 1, last_);
        }
        return last_;
    }

private:
    /// To the first frame from next_ on that the decoder gives.
    void decodeAhead() {
        while ((ahead_ = file_.nextFrame())) {
            const std::int64_t packet = VideoFile::packetOf(*ahead_);
            const auto found = std::ranges::lower_bound(framesByPacket_, std::pair(packet, next_));
            if (found == framesByPacket_.end() || found->first != packet) continue;
            aheadNumber_ = found->second;
            return;
        }
    }

    /// Or at an earlier one, if its own frame is damaged or needs those before it.
    void startAt(std::size_t entry) {
        const std::vector<FrameIndex::Entry>& entries = index_->entries;
        last_ = nullptr;
        for (;; --entry) {
            next_ = std::ssize(index_->packets) + 1; // nowhere, should the file fail
            const FrameIndex::Entry& start = entries[entry];
            if (entry == 0 || !(file_.seek(start, start) || file_.seek(start, entries[entry - 1])))
                file_.rewindTo(start.packet);
            next_ = start.frame;
            decodeAhead();
            const bool isWhole = ahead_ && aheadNumber_ == next_ && ahead_->decode_error_flags == 0 &&
                                 (ahead_->flags & AV_FRAME_FLAG_CORRUPT) == 0;
            if (isWhole || entry == 0) return;
        }
    }

    std::shared_ptr<const FrameIndex> index_;
    std::vector<std::pair<std::int64_t, qsizetype>> framesByPacket_;
    VideoFile file_;
    qsizetype next_ = 0;
    Picture last_; ///< The one before next_.
    Frame ahead_;
    qsizetype aheadNumber_ = -1;
};

} // namespace

std::unique_ptr<FrameSource> openFrames(const QString& path, std::shared_ptr<const FrameIndex> index, int threads) {
    return std::make_unique<IndexedFrames>(path, std::move(index), threads);
}

} // namespace kinelens::ffmpeg
