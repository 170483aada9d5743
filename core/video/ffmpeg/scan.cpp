#include "core/parallel.h"
#include "core/video/ffmpeg/parts.h"
#include "core/video/ffmpeg/video_file.h"

#include <ranges>

#define XXH_INLINE_ALL
#include <xxhash.h>

extern "C" {
#include <libavutil/display.h>
}

namespace kinelens::ffmpeg {
namespace {

constexpr qsizetype mostPackets = 20'000'000;

struct PacketFacts {
    std::int64_t pts, dts, position;
    int flags;
};

struct FrameFacts {
    std::int64_t packet, timestamp;
};

std::vector<PacketFacts> readPackets(VideoFile& file, const std::function<void()>& onPacket, QString& digest) {
    std::vector<PacketFacts> packets;
    XXH3_state_t hash{};
    XXH3_128bits_reset(&hash);
    while (const AVPacket* packet = file.nextPacket()) {
        onPacket();
        if (std::ssize(packets) == mostPackets) fail(u"It has more than 20 million frames, the limit."_s);
        packets.push_back({packet->pts, packet->dts, packet->pos, packet->flags});
        XXH3_128bits_update(&hash, packet->data, packet->size);
    }
    const XXH128_hash_t sum = XXH3_128bits_digest(&hash);
    digest = u"%1%2"_s.arg(sum.high64, 16, 16, u'0').arg(sum.low64, 16, 16, u'0');
    return packets;
}

/// What the packets' timestamps promise, where a packet is a frame. Empty if they cannot be gone by.
std::vector<FrameFacts> promisedFrames(const std::vector<PacketFacts>& packets, AVCodecID codec) {
    const bool packetsAreFrames =
        std::ranges::contains(std::array{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1},
                              codec) ||
        (avcodec_descriptor_get(codec)->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
    if (!packetsAreFrames) return {};
    std::vector<FrameFacts> frames;
    for (std::int64_t number = 0; const PacketFacts& packet : packets) {
        if (packet.pts == AV_NOPTS_VALUE || (number > 0 && packet.dts < packets[number - 1].dts)) return {};
        const bool isCutOff = &packet == &packets.back() && (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
        if ((packet.flags & AV_PKT_FLAG_DISCARD) == 0 && !isCutOff) frames.push_back({number, packet.pts});
        ++number;
    }
    std::ranges::sort(frames, {}, &FrameFacts::timestamp);
    if (std::ranges::adjacent_find(frames, {}, &FrameFacts::timestamp) != frames.end()) return {};
    return frames;
}

void describePicture(const VideoFile& file, AVFrame& first, ScannedVideo& video) {
    const AVCodecParameters& parameters = *file.stream().codecpar;
    video.codec = QString::fromUtf8(avcodec_get_name(parameters.codec_id));
    video.size = {first.width, first.height};
    if (const double aspect = av_q2d(file.pixelAspect(first)); aspect >= 0.1 && aspect <= 10)
        video.pixelAspect = aspect;
    const AVFrameSideData* placing = av_frame_get_side_data(&first, AV_FRAME_DATA_DISPLAYMATRIX);
    if (placing == nullptr || placing->size < 9 * sizeof(std::int32_t)) return;
    std::array<std::int32_t, 9> matrix{};
    std::memcpy(matrix.data(), placing->data, sizeof matrix);
    video.index.mirrored = std::int64_t{matrix[0]} * matrix[4] < std::int64_t{matrix[1]} * matrix[3];
    av_display_matrix_flip(matrix.data(), video.index.mirrored ? 1 : 0, 0);
    if (const double anticlockwise = av_display_rotation_get(matrix.data()); std::isfinite(anticlockwise))
        video.index.turnDegrees = (4 - qRound(anticlockwise / 90)) % 4 * 90;
    if (video.index.turnDegrees % 180 == 0) return;
    video.size.transpose();
    video.pixelAspect = 1 / video.pixelAspect;
}

/// Decodes all of the file, unless its start keeps the promise.
std::vector<FrameFacts> findFrames(VideoFile& file, std::vector<FrameFacts> promised,
                                   const std::function<void()>& onPacket, ScannedVideo& video) {
    constexpr std::size_t enoughToBelieve = 12;
    std::vector<FrameFacts> frames;
    bool damaged = false;
    while (const Frame frame = file.nextFrame([&](const AVPacket&) { onPacket(); })) {
        if (frames.empty()) describePicture(file, *frame, video);
        if (frame->decode_error_flags != 0 && !std::exchange(damaged, true))
            video.notes << u"Frame %1 is damaged, and later ones may be."_s.arg(frames.size());
        frames.push_back({VideoFile::packetOf(*frame), frame->best_effort_timestamp});
        if (frames.size() == enoughToBelieve && std::ranges::equal(frames, promised | std::views::take(enoughToBelieve),
                                                                   {}, &FrameFacts::packet, &FrameFacts::packet))
            return promised;
    }
    return frames;
}

/// A time that is missing, or does not rise, comes one usual frame after the last.
std::vector<std::int64_t> timesOf(const std::vector<FrameFacts>& frames, AVRational tick, AVRational frameRate) {
    const std::int64_t usualUs =
        frameRate.num > 0 && frameRate.den > 0 ? std::max<std::int64_t>(1, qRound64(1e6 / av_q2d(frameRate))) : 33'333;
    constexpr double longestPauseUs = 86'400e6;
    std::vector<std::int64_t> times{0};
    std::size_t anchor = 0; // the last frame whose timestamp was believed
    for (std::size_t index = 1; index < frames.size(); ++index) {
        const std::int64_t from = frames[anchor].timestamp, to = frames[index].timestamp;
        const double time = static_cast<double>(times[anchor]) +
                            1e6 * av_q2d(tick) * (static_cast<double>(to) - static_cast<double>(from));
        const double step = time - static_cast<double>(times.back());
        const bool believed = from != AV_NOPTS_VALUE && to != AV_NOPTS_VALUE && step >= 1 && step < longestPauseUs;
        times.push_back(believed ? qRound64(time) : times.back() + usualUs);
        if (!believed && to != AV_NOPTS_VALUE) anchor = index;
    }
    return times;
}

std::vector<FrameIndex::Entry> entriesOf(const std::vector<FrameFacts>& frames,
                                         const std::vector<PacketFacts>& packets) {
    const auto entryFor = [&](std::int64_t frame, std::int64_t number) {
        const PacketFacts& packet = packets.at(number);
        return FrameIndex::Entry{frame, number, packet.position,
                                 packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts};
    };
    // After a seek a packet is known by its position, which an edit list can play twice.
    std::vector<std::int64_t> positions(std::from_range, packets | std::views::transform(&PacketFacts::position));
    std::ranges::sort(positions);
    std::vector entries{entryFor(0, 0)};
    for (std::int64_t frame = 1; frame < std::ssize(frames); ++frame) {
        const std::int64_t number = frames[frame].packet;
        const PacketFacts& packet = packets.at(number);
        if ((packet.flags & AV_PKT_FLAG_KEY) != 0 && number > entries.back().packet && packet.position >= 0 &&
            std::ranges::equal_range(positions, packet.position).size() == 1)
            entries.push_back(entryFor(frame, number));
    }
    return entries;
}

} // namespace

ScannedVideo scan(const QString& path, const std::function<void()>& onPacket) {
    // Small files are imported side by side, each on one thread.
    constexpr qint64 longFile = 16 << 20;
    VideoFile file(path, QFileInfo(path).size() > longFile ? std::min(threadCount(), 8) : 1);
    ScannedVideo video;
    if (file.videoTracks() > 1)
        video.notes << u"It has %1 video tracks, of which the first is read."_s.arg(file.videoTracks());
    const std::vector<PacketFacts> packets = readPackets(file, onPacket, video.digest);
    if (packets.empty()) fail(u"It has no frames."_s);
    file.rewindTo(0);
    const std::vector<FrameFacts> frames =
        findFrames(file, promisedFrames(packets, file.stream().codecpar->codec_id), onPacket, video);
    if (frames.empty()) fail(u"None of its frames can be decoded."_s);
    video.index.packets.assign_range(frames | std::views::transform(&FrameFacts::packet));
    video.index.entries = entriesOf(frames, packets);
    video.timesUs = timesOf(frames, file.stream().time_base, file.frameRate());
    // Headers are often a few out, and count the frames that an edit list hides.
    if (const std::int64_t announced = file.stream().nb_frames;
        std::ssize(packets) < announced - std::max<std::int64_t>(5, announced / 20) &&
        (packets.back().flags & AV_PKT_FLAG_CORRUPT) != 0)
        video.notes << u"It is cut off: its header announces %1 frames, and %2 are there."_s.arg(announced).arg(
            frames.size());
    return video;
}

} // namespace kinelens::ffmpeg
