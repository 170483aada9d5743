#include "importers/stream_arrays.h"

#include "core/events/event_arrays.h"
#include "core/events/event_stream.h"
#include "core/flow/flow_stream.h"
#include "core/skeleton/skeleton_stream.h"
#include "core/video/video_stream.h"

namespace kinelens {

void forEachRows(const Stream& stream, const RowsVisitor& visit) {
    const qsizetype frames = std::ssize(stream.frameTimes());
    if (const auto events = stream.shareAs<EventStream>()) {
        events->forEachBlock({}, EventStream::As::Shown, [&](const Events& block) {
            for (const auto& [name, column] : columnsOf(block))
                visit(name, column);
        });
        visit("sensor_size",
              Array({2}, std::vector<std::int64_t>{events->sensor().width(), events->sensor().height()}));
    } else if (const auto skeletons = stream.shareAs<SkeletonStream>()) {
        for (const auto& [name, array] : skeletons->asRecorded().toRecording().arrays)
            visit(name, array);
    } else {
        visit(timesArray, Array({frames}, stream.frameTimes()));
    }
    if (const auto video = stream.shareAs<VideoStream>()) {
        const auto pictures = video->openFrames();
        for (qsizetype frame = 0; frame < frames; ++frame)
            visit(
                "frames",
                rowOf(
                    pictures->at(frame)(video->shape(), QImage::Format_RGB32).convertToFormat(QImage::Format_RGB888)));
    }
    if (const auto flows = stream.shareAs<FlowStream>())
        for (qsizetype frame = 0; frame < frames; ++frame) {
            const FlowField flow = flows->at(frame, {});
            Array row = Array::filled({1, flow.height, flow.width, 2});
            std::ranges::copy(std::as_bytes(std::span(flow.steps)), row.writableBytes().begin());
            visit("flow", row);
        }
}

} // namespace kinelens
