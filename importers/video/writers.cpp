#include "importers/video/writers.h"

#include "core/files.h"
#include "core/flow/flow_files.h"
#include "core/flow/flow_pictures.h"
#include "core/flow/flow_stream.h"
#include "core/video/frame_files.h"
#include "core/video/video_stream.h"
#include "importers/containers/nd_array.h"

namespace kinelens {
namespace {

qsizetype frameToShow(const Stream& stream, const WriteOptions& options) {
    return checkedFrame(stream, options.frame.value_or(std::ssize(stream.frameTimes()) / 2));
}

void writeFramesAsNpy(const Stream& stream, const WriteOptions& options, const QString& path, const QByteArray& type,
                      Shape shape, const std::function<void(qsizetype frame, QIODevice& file)>& write) {
    const qsizetype first = checkedFrame(stream, options.frame.value_or(0));
    const qsizetype count = options.frame ? 1 : std::ssize(stream.frameTimes());
    if (!options.frame) shape.insert(shape.begin(), count);
    writeFile(path, [&](QIODevice& file) {
        file.write(npyHeader(type, shape));
        for (qsizetype frame = first; frame < first + count; ++frame) {
            if (options.onRows) options.onRows(0);
            write(frame, file);
        }
    });
}

} // namespace

void writeVideoPicture(const Stream& stream, const WriteOptions& options, const QString& path) {
    const auto& video = dynamic_cast<const VideoStream&>(stream);
    const QSize size = options.upright ? video.shape() : video.pixels();
    QImage image = video.openFrames()->at(frameToShow(stream, options))(size, QImage::Format_RGB32);
    // The file records the shape of its pixels, for the programs that heed it.
    image.setDotsPerMeterX(image.dotsPerMeterY() * size.width() / video.shape().width());
    writeImage(path, image);
}

void writeVideoNpy(const Stream& stream, const WriteOptions& options, const QString& path) {
    const auto& video = dynamic_cast<const VideoStream&>(stream);
    const QSize size = options.upright ? video.shape() : video.pixels();
    const auto frames = video.openFrames();
    writeFramesAsNpy(
        stream, options, path, "|u1", {size.height(), size.width(), 3}, [&](qsizetype frame, QIODevice& file) {
            const QImage image = frames->at(frame)(size, QImage::Format_RGB32).convertToFormat(QImage::Format_RGB888);
            for (int y = 0; y < size.height(); ++y)
                file.write(reinterpret_cast<const char*>(image.constScanLine(y)), qint64{3} * size.width());
        });
}

void writeVideoMp4(const Stream& stream, const WriteOptions& options, const QString& path) {
    if (options.frame) refuse(u"One frame goes into a .png file."_s);
    const auto& video = dynamic_cast<const VideoStream&>(stream);
    const std::vector<std::int64_t>& times = video.frameTimes();
    const double rate = times.size() > 1
                            ? 1e6 * static_cast<double>(times.size() - 1) / static_cast<double>(times.back())
                            : assumedRate;
    const QSize even((video.shape().width() + 1) / 2 * 2, (video.shape().height() + 1) / 2 * 2);
    const auto frames = video.openFrames();
    writeFile(path, loadCodecs().encode(std::ssize(times), rate, [&](qsizetype frame) {
        if (options.onRows) options.onRows(0);
        return frames->at(frameAt(times, qRound64((static_cast<double>(frame) + 0.5) * 1e6 / rate)))(
            even, QImage::Format_RGB32);
    }));
}

void writeFlowPicture(const Stream& stream, const WriteOptions& options, const QString& path) {
    const FlowField flow = dynamic_cast<const FlowStream&>(stream).at(frameToShow(stream, options), {});
    writeImage(path, colourWheel(flow, usualReach(flow)));
}

void writeFlowNpy(const Stream& stream, const WriteOptions& options, const QString& path) {
    const auto& flows = dynamic_cast<const FlowStream&>(stream);
    writeFramesAsNpy(stream, options, path, "<f4", {flows.size().height(), flows.size().width(), 2},
                     [&](qsizetype frame, QIODevice& file) {
                         const FlowField flow = flows.at(frame, {});
                         file.write(reinterpret_cast<const char*>(flow.steps.data()), 8 * std::ssize(flow.steps));
                     });
}

void writeFlowFlo(const Stream& stream, const WriteOptions& options, const QString& path) {
    if (!options.frame && stream.frameTimes().size() > 1)
        refuse(u"A .flo file holds one frame. Choose it with --frame."_s);
    writeFlo(path, dynamic_cast<const FlowStream&>(stream).at(frameToShow(stream, options), {}));
}

} // namespace kinelens
