#pragma once

#include "core/base/array.h"
#include "core/jobs/job_context.h"
#include "core/registry.h"
#include "core/store/cache.h"
#include "core/streams/cut.h"
#include "core/streams/sound.h"

#include <QImage>
#include <QJsonObject>
#include <QMap>

#include <limits>
#include <memory>

namespace kinelens {

/// Half-open, in microseconds.
struct TimeRange {
    qint64 begin = std::numeric_limits<qint64>::min();
    qint64 end = std::numeric_limits<qint64>::max();

    bool operator==(const TimeRange&) const = default;
};

/// Half-open, on an array's first axis. It may reach past the end.
struct RowRange {
    qint64 begin = 0;
    qint64 end = std::numeric_limits<qint64>::max();

    bool operator==(const RowRange&) const = default;
};

/// Reads a part of one of a stream's arrays, wherever they are kept.
using ArrayReader = std::function<Array(const std::string& name, RowRange rows)>;

/// The array that holds each frame's time.
inline constexpr const char* timesArray = "times_us";

/// Among a stream's details: the file or folder that holds its frames, if those are not copied, and the file's size.
inline constexpr auto fileKey = "file"_L1;
inline constexpr auto fileBytesKey = "file_bytes"_L1;
/// Likewise: another recording has since been imported from that path.
inline constexpr auto supersededKey = "superseded"_L1;
/// Likewise: its frames are only numbered, and so are taken to come at assumedRate, or to be those of the clip's video.
inline constexpr auto untimedKey = "untimed"_L1;
inline constexpr double assumedRate = 30;

/// What a stream is opened from.
struct StoredStream {
    QJsonObject details;
    ArrayReader arrays;
    Cache cache;
    double rate = 1; ///< How much faster its own clock runs than its clip's.
    QJsonObject corrections;

    std::vector<std::int64_t> frameTimes() const;
    /// Whether the file that it refers to, if it refers to one, is there and seems as it was.
    bool fileIsThere() const;
    /// That file. Throws if it has gone or changed.
    QString existingFile() const;
};

/// An open stream of any kind. Each kind's subclass adds reading by time range.
class Stream : public std::enable_shared_from_this<Stream> {
public:
    virtual ~Stream() = default;
    virtual const std::vector<std::int64_t>& frameTimes() const = 0;
    /// How much moves in each frame, in the kind's own units.
    virtual std::vector<float> activity(const JobContext& job) const = 0;
    /// The times of signals from outside, such as triggers, in order.
    virtual std::vector<std::int64_t> marks() const { return {}; }
    /// The spans that a person should look over, in order.
    virtual std::vector<TimeRange> doubts(const JobContext& /*job*/) const { return {}; }
    /// A small picture of it, or none.
    virtual QImage thumbnail(QSize /*room*/) const { return {}; }
    /// Small pictures of some frames, or none.
    virtual QList<QImage> glimpses(QSize /*room*/, std::span<const qsizetype> /*frames*/) const { return {}; }
    /// Null if it has none.
    virtual std::unique_ptr<SoundSource> openSound() const { return nullptr; }
    /// A part of it, as a stream whose clock starts at 0.
    virtual std::shared_ptr<Stream> cut(Cut part) const = 0;

    /// Where what is worked out from it may be kept.
    virtual Cache cache() const { return {}; }

    /// For what has to keep it open.
    template <typename Kind>
    std::shared_ptr<const Kind> shareAs() const {
        return std::dynamic_pointer_cast<const Kind>(shared_from_this());
    }
};

struct StreamKind {
    QString name;
    QString noun;         ///< As in "a clip with ...".
    QString activityName; ///< What its activity is.
    std::function<std::shared_ptr<Stream>(StoredStream stored)> open;
    bool activityLooksBack = false; ///< It is the change since the frame before, and not that during the frame.
};

Registry<StreamKind>& streamKinds();

class GrowingArrays;

/// What an importer makes of a file.
struct Recording {
    QString kind;
    QJsonObject details;
    NamedArrays arrays;            ///< Empty if they are on the disk.
    QStringList notes;             ///< What had to be mended.
    QMap<QString, QString> judged; ///< What the file left unsaid, and was judged from its values.
    std::shared_ptr<GrowingArrays> onDisk;
    QString digest; ///< The fingerprint, where that was taken as the values went by.

    qint64 durationUs() const;
    QString fingerprint() const;
};

std::shared_ptr<Stream> openStream(Recording recording);

/// The last frame that starts at or before the time, or else the first.
qsizetype frameAt(std::span<const std::int64_t> frameTimes, qint64 timeUs);

/// The frames that start within a cut, or else the one that is showing when it begins.
RowRange framesIn(std::span<const std::int64_t> frameTimes, Cut part);
/// Their times, from 0.
std::vector<std::int64_t> timesOf(std::span<const std::int64_t> frameTimes, RowRange frames);

/// Evenly spaced frame times, for formats that record none.
Array regularTimes(qint64 frames, double framesPerSecond);

} // namespace kinelens
