#pragma once

// The whole interface of the module that holds FFmpeg.

#include "core/streams/sound.h"
#include "core/video/frame_source.h"

#include <QStringList>

#include <memory>
#include <vector>

namespace kinelens {

/// Which packet of a file makes each frame. Headers miscount frames, and timestamps have gaps, so neither is trusted.
struct FrameIndex {
    /// A key frame at which decoding can start.
    struct Entry {
        std::int64_t frame = 0;
        std::int64_t packet = 0;
        std::int64_t position = 0; ///< In the file.
        std::int64_t timestamp = 0;
    };

    std::vector<std::int64_t> packets; ///< For each frame, counted from 0 in the order of the file.
    std::vector<Entry> entries;        ///< The first is the start of the file.
    int turnDegrees = 0;               ///< Clockwise, to bring the picture upright.
    bool mirrored = false;             ///< After that turn.
};

struct ScannedVideo {
    FrameIndex index;
    std::vector<std::int64_t> timesUs; ///< Rising, from 0.
    QSize size;                        ///< Upright.
    double pixelAspect = 1;            ///< An upright pixel's width over its height.
    QString codec;
    QString digest;
    QStringList notes;
};

inline constexpr int longestPictureSide = 16'384;

class Codecs {
public:
    virtual ~Codecs() = default;
    /// `onPacket` may throw, to cancel.
    virtual ScannedVideo scan(const QString& path, const std::function<void()>& onPacket) const = 0;
    virtual std::unique_ptr<FrameSource> open(const QString& path, std::shared_ptr<const FrameIndex> index,
                                              int threads) const = 0;
    /// These two give null if there is none.
    virtual std::unique_ptr<SoundSource> openSound(const QString& path) const = 0;
    virtual std::unique_ptr<Speaker> openSpeaker() const = 0;
    /// An MP4 file of pictures of one size, whose sides are even.
    virtual QByteArray encode(qsizetype frames, double framesPerSecond,
                              const std::function<QImage(qsizetype frame)>& picture) const = 0;
};

const Codecs& loadCodecs();

} // namespace kinelens

extern "C" const kinelens::Codecs* kinelensCodecs();
