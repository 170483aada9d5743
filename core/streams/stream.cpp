#include "core/streams/stream.h"

#include "core/skeleton/skeleton_stream.h"

#include <QCryptographicHash>

namespace kinelens {
namespace {

template <typename T>
Array rowsOf(const Array& array, RowRange rows) {
    Shape shape = array.shape();
    const qint64 width = elementCount({shape.begin() + 1, shape.end()});
    const qint64 end = std::min<qint64>(rows.end, shape[0]);
    shape[0] = std::max<qint64>(0, end - rows.begin);
    const auto values = array.values<T>().subspan((end - shape[0]) * width, shape[0] * width);
    return {shape, std::vector<T>(values.begin(), values.end())};
}

} // namespace

Registry<StreamKind>& streamKinds() {
    static Registry<StreamKind> kinds(u"kind of stream"_s, {skeletonKind()});
    return kinds;
}

qint64 Recording::durationUs() const {
    const auto times = arrayNamed(arrays, timesArray).values<std::int64_t>();
    if (times.empty()) return 0;
    // The last frame lasts as long as the others do.
    constexpr qint64 loneFrameUs = 33'333;
    return times.back() + (times.size() > 1 ? (times.back() - times.front()) / (std::ssize(times) - 1) : loneFrameUs);
}

QString Recording::fingerprint() const {
    QCryptographicHash hash(QCryptographicHash::Blake2b_256); // several times as fast as Qt's SHA-256
    for (const auto& [name, array] : arrays)
        hash.addData(QByteArrayView(array.bytes()));
    return QString::fromLatin1(hash.result().first(16).toHex());
}

std::shared_ptr<Stream> openStream(Recording recording) {
    auto arrays = std::make_shared<const NamedArrays>(std::move(recording.arrays));
    return streamKinds().get(recording.kind).open(recording.details, [arrays](const std::string& name, RowRange rows) {
        const Array& array = arrayNamed(*arrays, name);
        return array.holds<float>() ? rowsOf<float>(array, rows) : rowsOf<std::int64_t>(array, rows);
    });
}

qsizetype frameAt(std::span<const std::int64_t> frameTimes, qint64 timeUs) {
    return std::max<qsizetype>(0, std::ranges::upper_bound(frameTimes, timeUs) - frameTimes.begin() - 1);
}

Array regularTimes(qint64 frames, double framesPerSecond) {
    std::vector<std::int64_t> times(frames);
    for (qint64 frame = 0; frame < frames; ++frame)
        times[frame] = qRound64(static_cast<double>(frame) * 1e6 / framesPerSecond);
    return {{frames}, std::move(times)};
}

} // namespace kinelens
