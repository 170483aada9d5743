#include "core/video/video_stream.h"

#include "core/parallel.h"
#include "core/video/frame_files.h"
#include "core/video/read_ahead.h"

#include <QBuffer>

namespace kinelens {
namespace {

constexpr const char* packetsArray = "packets";
constexpr const char* entriesArray = "entries";

std::shared_ptr<const FrameIndex> readIndex(const StoredStream& stored, qsizetype frames) {
    auto index = std::make_shared<FrameIndex>();
    const Array packets = stored.arrays(packetsArray, {}), entries = stored.arrays(entriesArray, {});
    index->packets.assign_range(packets.values<std::int64_t>());
    const auto values = entries.values<std::int64_t>();
    for (std::size_t at = 0; at + 3 < values.size(); at += 4)
        index->entries.push_back({values[at], values[at + 1], values[at + 2], values[at + 3]});
    index->turnDegrees = stored.details[u"turn"].toInt();
    index->mirrored = stored.details[u"flip_x"].toBool();
    if (std::ssize(index->packets) != frames || index->entries.empty() || index->entries.front().frame != 0 ||
        !std::ranges::is_sorted(index->entries, {}, &FrameIndex::Entry::frame))
        fail(u"The stored index of its frames is damaged."_s);
    return index;
}

class LaterFrames final : public FrameSource {
public:
    LaterFrames(std::unique_ptr<FrameSource> all, qsizetype first) : all_(std::move(all)), first_(first) {}
    Picture at(qsizetype frame, const Passing& /*passing*/) override { return all_->at(first_ + frame); }

private:
    std::unique_ptr<FrameSource> all_;
    qsizetype first_;
};

} // namespace

VideoStream::VideoStream(StoredStream stored) : stored_(std::move(stored)), times_(stored_.frameTimes()) {
    if (times_.empty() || pixels().isEmpty() || std::max(pixels().width(), pixels().height()) > longestPictureSide)
        fail(u"The stored facts of the video are damaged."_s);
    if (stored_.details.contains(u"codec")) index_ = readIndex(stored_, std::ssize(times_));
}

VideoStream::VideoStream(const std::shared_ptr<const VideoStream>& whole, Cut part) : stored_(whole->stored_) {
    const RowRange frames = framesIn(whole->times_, part);
    times_ = timesOf(whole->times_, frames);
    firstFrame_ = frames.begin;
    stored_.cache = stored_.cache.part(u"%1 %2"_s.arg(frames.begin).arg(frames.end));
    cutFrom_ = {whole, {whole->times_[frames.begin], whole->times_[frames.end - 1] + 1}};
}

VideoStream::~VideoStream() = default;

std::shared_ptr<Stream> VideoStream::cut(Cut part) const {
    return std::make_shared<VideoStream>(shareAs<VideoStream>(), part);
}

std::unique_ptr<SoundSource> VideoStream::openSound() const {
    return index_ ? loadCodecs().openSound(stored_.existingFile()) : nullptr;
}

QList<QImage> VideoStream::glimpses(QSize room, std::span<const qsizetype> frames) const {
    const auto source = openFrames();
    QList<QImage> pictures;
    for (const qsizetype frame : frames)
        pictures << source->at(frame)(shape().scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1}),
                                      QImage::Format_RGB32);
    return pictures;
}

QSize VideoStream::shape() const {
    const double aspect = std::clamp(stored_.details[u"pixel_aspect"].toDouble(1), 0.1, 10.0);
    return {std::max(1, qRound(pixels().width() * aspect)), pixels().height()};
}

std::unique_ptr<FrameSource> VideoStream::openFrames() const {
    if (cutFrom_.first) return std::make_unique<LaterFrames>(cutFrom_.first->openFrames(), firstFrame_);
    const QString path = stored_.existingFile();
    if (!index_) return openImages(FrameFiles::of(stored_));
    // Threads cost a small picture more than they save.
    const bool isLarge = pixels().width() * pixels().height() > 500'000;
    auto frames = attempt([&] { return loadCodecs().open(path, index_, isLarge ? std::min(threadCount(), 4) : 1); });
    if (!frames) fail(path + u": "_s + frames.error().message);
    return std::move(*frames);
}

Picture VideoStream::pictureAt(qsizetype frame) const {
    const std::scoped_lock lock(mutex_);
    constexpr qint64 pixelsKept = 200'000'000; // about 300 MB, as codecs keep them
    if (!readAhead_)
        readAhead_ = std::make_unique<ReadAhead>(
            openFrames(), std::ssize(times_),
            std::clamp<qint64>(pixelsKept / (qint64{pixels().width()} * pixels().height()), 8, 256));
    return readAhead_->at(frame);
}

std::vector<float> VideoStream::activity(const JobContext& job) const {
    std::vector<float> changes(times_.size());
    const QByteArray bytes = cache().findOrMake(u"activity 1"_s, [&] {
        constexpr QSize small(64, 48);
        const auto frames = openFrames();
        QImage before;
        for (qsizetype frame = 0; frame < std::ssize(times_); ++frame) {
            job.stopIfCancelled();
            const QImage now = frames->at(frame)(small, QImage::Format_Grayscale8);
            int sum = 0;
            for (int y = 0; y < before.height(); ++y)
                for (int x = 0; x < small.width(); ++x)
                    sum += std::abs(now.constScanLine(y)[x] - before.constScanLine(y)[x]);
            changes[frame] = static_cast<float>(sum) / (255.0F * small.width() * small.height());
            before = now;
        }
        return QByteArrayView(std::as_bytes(std::span(changes))).toByteArray();
    });
    std::memcpy(changes.data(), bytes.constData(), std::min<std::size_t>(bytes.size(), sizeof(float) * changes.size()));
    return changes;
}

QImage VideoStream::thumbnail(QSize room) const {
    const QSize size = shape().scaled(room, Qt::KeepAspectRatio).expandedTo({1, 1});
    return QImage::fromData(cache().findOrMake(u"thumbnail 1 %1x%2"_s.arg(size.width()).arg(size.height()), [&] {
        // Near the middle, and a key frame unless that would be the first, which is often black.
        qsizetype frame = std::ssize(times_) / 2;
        if (index_)
            frame = std::max<qsizetype>(
                std::min<qsizetype>(frame, 15),
                (std::ranges::upper_bound(index_->entries, frame, {}, &FrameIndex::Entry::frame) - 1)->frame);
        QBuffer file;
        openFrames()->at(frame)(size, QImage::Format_RGB32).save(&file, "PNG");
        return file.data();
    }));
}

StreamKind videoKind() {
    return {.name = videoKindName,
            .noun = u"a video"_s,
            .activityName = u"change of the picture"_s,
            .open = [](StoredStream stored) { return std::make_shared<VideoStream>(std::move(stored)); },
            .activityLooksBack = true};
}

Recording recordingOf(const ScannedVideo& video, const QString& path) {
    const qsizetype frames = std::ssize(video.timesUs);
    std::vector<std::int64_t> entries;
    for (const auto& [frame, packet, position, timestamp] : video.index.entries)
        entries.insert(entries.end(), {frame, packet, position, timestamp});
    Recording recording{.kind = videoKindName,
                        .details = {{fileKey, path},
                                    {fileBytesKey, QFileInfo(path).size()},
                                    {u"frames"_s, frames},
                                    {u"width"_s, video.size.width()},
                                    {u"height"_s, video.size.height()},
                                    {u"codec"_s, video.codec},
                                    {u"pixel_aspect"_s, video.pixelAspect},
                                    {u"turn"_s, video.index.turnDegrees}},
                        .arrays = {{timesArray, Array({frames}, video.timesUs)},
                                   {packetsArray, Array({frames}, video.index.packets)},
                                   {entriesArray, Array({std::ssize(entries) / 4, 4}, entries)}},
                        .notes = video.notes,
                        .digest = video.digest};
    if (video.index.mirrored) recording.details[u"flip_x"] = true;
    // Files that share their packets can still show them otherwise.
    recording.digest += u"-%1-%2-%3-%4"_s.arg(frames)
                            .arg(video.index.packets.front())
                            .arg(video.index.turnDegrees + (video.index.mirrored ? 1 : 0))
                            .arg(video.pixelAspect);
    return recording;
}

std::vector<qsizetype> steadyFrames(std::span<const std::int64_t> frameTimes, double clockRate) {
    const std::int64_t shortestStepUs = qRound64(26'500 * clockRate);
    std::vector<qsizetype> frames{0};
    for (qsizetype frame = 1; frame < std::ssize(frameTimes); ++frame)
        if (frameTimes[frame] - frameTimes[frames.back()] >= shortestStepUs) frames.push_back(frame);
    if (frames.size() == 1 && frameTimes.size() > 1) frames.push_back(std::ssize(frameTimes) - 1);
    return frames;
}

} // namespace kinelens
