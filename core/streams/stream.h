#pragma once

#include "core/base/array.h"
#include "core/registry.h"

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
};

/// Reads a part of one of a stream's arrays, wherever they are kept.
using ArrayReader = std::function<Array(const std::string& name, RowRange rows)>;

/// The array that holds each frame's time.
inline constexpr const char* timesArray = "times_us";

/// An open stream of any kind. Each kind's subclass adds reading by time range.
class Stream {
public:
    virtual ~Stream() = default;
    virtual const std::vector<std::int64_t>& frameTimes() const = 0;
    /// How much moves in each frame, in the kind's own units.
    virtual std::vector<float> activity() const = 0;
    /// The times of signals from outside, such as triggers, in order.
    virtual std::vector<std::int64_t> marks() const { return {}; }
};

struct StreamKind {
    QString name;
    QString noun;         ///< As in "a clip with ...".
    QString activityName; ///< What its activity is.
    std::function<std::shared_ptr<Stream>(const QJsonObject& details, ArrayReader arrays)> open;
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

/// Evenly spaced frame times, for formats that record none.
Array regularTimes(qint64 frames, double framesPerSecond);

} // namespace kinelens
