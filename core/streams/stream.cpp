#include "core/streams/stream.h"

#include "core/events/event_stream.h"
#include "core/flow/flow_stream.h"
#include "core/skeleton/skeleton_stream.h"
#include "core/store/growing_arrays.h"
#include "core/streams/fingerprint.h"
#include "core/video/video_stream.h"

namespace kinelens {
namespace {

template <typename T>
Array rowsOf(std::span<const T> all, Shape shape, RowRange rows) {
    const qint64 width = elementCount({shape.begin() + 1, shape.end()});
    const qint64 end = std::min<qint64>(rows.end, shape[0]);
    shape[0] = std::max<qint64>(0, end - rows.begin);
    const auto values = all.subspan((end - shape[0]) * width, shape[0] * width);
    return {shape, std::vector<T>(values.begin(), values.end())};
}

} // namespace

Registry<StreamKind>& streamKinds() {
    static Registry<StreamKind> kinds(u"kind of stream"_s, {videoKind(), skeletonKind(), flowKind(), eventsKind()});
    return kinds;
}

std::vector<std::int64_t> StoredStream::frameTimes() const {
    const Array times = arrays(timesArray, {});
    return {std::from_range, times.values<std::int64_t>()};
}

bool StoredStream::fileIsThere() const {
    if (details.contains(supersededKey)) return false;
    if (!details.contains(fileKey)) return true;
    const QFileInfo file(details[fileKey].toString());
    return file.exists() && file.size() == details[fileBytesKey].toInteger(file.size());
}

QString StoredStream::existingFile() const {
    const QString path = details[fileKey].toString();
    if (fileIsThere()) return path;
    if (path.isEmpty()) fail(u"The video that it was worked out from has changed since."_s);
    fail((QFileInfo::exists(path) ? u"%1 has changed since it was imported."_s
                                  : u"%1 is missing. If it has moved, import it from where it is now."_s)
             .arg(path));
}

qint64 Recording::durationUs() const {
    if (details.contains(u"duration_us")) return details[u"duration_us"].toInteger();
    const auto times = arrayNamed(arrays, timesArray).values<std::int64_t>();
    if (times.empty()) return 0;
    // The last frame lasts as long as the others do.
    constexpr qint64 loneFrameUs = 33'333;
    return times.back() + (times.size() > 1 ? (times.back() - times.front()) / (std::ssize(times) - 1) : loneFrameUs);
}

QString Recording::fingerprint() const {
    if (!digest.isEmpty()) return digest;
    Fingerprint hash;
    for (const auto& [name, array] : arrays)
        hash.add(name, array);
    return hash.text();
}

std::shared_ptr<Stream> openStream(Recording recording) {
    const StreamKind& kind = streamKinds().get(recording.kind);
    if (recording.onDisk)
        return kind.open({recording.details, [file = recording.onDisk, read = recording.onDisk->reader()](
                                                 const std::string& name, RowRange rows) { return read(name, rows); }});
    auto arrays = std::make_shared<const NamedArrays>(std::move(recording.arrays));
    return kind.open({recording.details, [arrays](const std::string& name, RowRange rows) {
                          const Array& array = arrayNamed(*arrays, name);
                          return array.visit([&](auto values) { return rowsOf(values, array.shape(), rows); });
                      }});
}

qsizetype frameAt(std::span<const std::int64_t> frameTimes, qint64 timeUs) {
    return std::max<qsizetype>(0, std::ranges::upper_bound(frameTimes, timeUs) - frameTimes.begin() - 1);
}

RowRange framesIn(std::span<const std::int64_t> frameTimes, Cut part) {
    // Times that went through another program were rounded to milliseconds.
    const qint64 slackUs = std::min<qint64>(500, (part.endUs - part.beginUs) / 100);
    const auto frameFrom = [&](qint64 time) {
        return std::ranges::lower_bound(frameTimes, time - slackUs) - frameTimes.begin();
    };
    const RowRange frames{frameFrom(part.beginUs), frameFrom(part.endUs)};
    const qsizetype showing = frameAt(frameTimes, part.beginUs);
    return frames.begin < frames.end ? frames : RowRange{showing, showing + 1};
}

std::vector<std::int64_t> timesOf(std::span<const std::int64_t> frameTimes, RowRange frames) {
    std::vector<std::int64_t> times(std::from_range, frameTimes.subspan(frames.begin, frames.end - frames.begin));
    for (std::int64_t& time : times)
        time -= frameTimes[frames.begin];
    return times;
}

Array regularTimes(qint64 frames, double framesPerSecond) {
    std::vector<std::int64_t> times(frames);
    for (qint64 frame = 0; frame < frames; ++frame)
        times[frame] = qRound64(static_cast<double>(frame) * 1e6 / framesPerSecond);
    return {{frames}, std::move(times)};
}

} // namespace kinelens
