#include "core/flow/computed_flow.h"
#include "core/flow/flow_image.h"
#include "core/flow/flow_pictures.h"
#include "viz/video/picture_scene.h"
#include "viz/video/scene_kinds.h"

#include <QPainter>

namespace kinelens {
namespace {

/// The first frame that is not computed yet, from the request's to a few seconds after it. -1 if there is none.
qsizetype firstMissing(const FlowStream& flow, const SceneRequest& request) {
    constexpr qsizetype step = ComputedFlow::framesInBlock, ahead = 6 * step;
    const qsizetype now = frameAt(flow.frameTimes(), request.range.begin);
    for (qsizetype frame = now / step * step; frame < std::min<qsizetype>(now + ahead, std::ssize(flow.frameTimes()));
         frame += step)
        if (!flow.isReady(frame)) return frame;
    return -1;
}

void drawArrows(QImage& picture, const FlowField& flow, double lengthening) {
    constexpr int arrowsAlong = 36;
    const int spacing = std::max(1, std::max(flow.width, flow.height) / arrowsAlong);
    const QTransform toPicture =
        QTransform::fromScale(1.0 * picture.width() / flow.width, 1.0 * picture.height() / flow.height);
    const double width = std::max(1.0, std::max(picture.width(), picture.height()) / 450.0);
    QList<QLineF> lines;
    for (int y = spacing / 2; y < flow.height; y += spacing)
        for (int x = spacing / 2; x < flow.width; x += spacing) {
            const FlowField::Step step = flow.at(x, y).orStill();
            const QPointF from(x + 0.5, y + 0.5);
            const QLineF shaft = toPicture.map(QLineF(from, from + lengthening * QPointF(step.u, step.v)));
            if (shaft.length() < 2 * width) continue;
            lines << shaft;
            for (const double turn : {-150, 150})
                lines << QLineF::fromPolar(std::min(shaft.length() / 2, 4 * width), shaft.angle() + turn)
                             .translated(shaft.p2());
        }
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 170), 2.2 * width), QPen(QColor(0xF0E442), width)}) {
        painter.setPen(pen);
        painter.drawLines(lines);
    }
}

QImage backdropFor(const FlowField& flow, const SceneRequest& request) {
    if (const auto* video = dynamic_cast<const VideoStream*>(request.companion.get()))
        return video->pictureAt(frameAt(video->frameTimes(), request.companionUs))(
            sizeToDraw(video->shape(), request.detail, true), QImage::Format_RGB32);
    QImage plain(sizeToDraw({flow.width, flow.height}, request.detail, true), QImage::Format_RGB32);
    plain.fill(Qt::darkGray);
    return plain;
}

std::shared_ptr<const SceneContent> load(const Stream& stream, const SceneRequest& request) {
    const auto& flows = dynamic_cast<const FlowStream&>(stream);
    const auto* computed = dynamic_cast<const ComputedFlow*>(&flows);
    const qsizetype frame = frameAt(flows.frameTimes(), request.range.begin);
    const bool isPreview = computed != nullptr && !flows.isReady(frame);
    const FlowField flow = isPreview ? computed->preview(frame) : flows.at(frame, {});

    auto content = std::make_shared<PictureContent>();
    content->timeUs = request.range.begin;
    content->unfinished = isPreview || firstMissing(flows, request) >= 0;
    content->caption = isPreview ? u"Preview (DIS)"_s : (computed != nullptr ? u"TV-L1"_s : u"Imported"_s);
    // In the pixels that the user knows. The scale is fixed, so that frames and clips compare.
    const double ownPixel = computed != nullptr ? 1.0 * computed->video().shape().height() / flow.height : 1;
    const float reach = static_cast<float>(std::min(flow.width, flow.height)) / 48;
    if (request.overlays.flow == FlowStyle::Arrows) {
        constexpr int lengthening = 3;
        content->picture = backdropFor(flow, request);
        drawArrows(content->picture, flow, lengthening);
        content->caption += u", arrows ×%1"_s.arg(lengthening);
    } else if (request.overlays.flow == FlowStyle::Input) {
        content->picture = QImage(flow.width, flow.height, QImage::Format_RGB888);
        paintFlowImage(flow, flows.toStandard(frame), {}, content->picture);
        content->caption += u", red x, green y, blue length"_s;
    } else {
        content->picture = colourWheel(flow, reach);
        content->key = colourWheelKey(std::clamp(request.detail / 10, 24, 56));
        content->caption += u", wheel to %1 px"_s.arg(reach * ownPixel, 0, 'g', 2);
    }
    content->picture.convertTo(QImage::Format_RGBX8888);
    return content;
}

} // namespace

SceneKind flowSceneKind() {
    return {.name = flowKindName,
            .overlays = {&Overlays::heat},
            .request =
                [](const Stream& stream, qint64 timeUs, SceneRequest wanted) {
                    wanted.range = frameRangeAt(stream, timeUs);
                    if (wanted.overlays.flow != FlowStyle::Arrows) wanted.companionUs = 0;
                    return wanted;
                },
            .load = load,
            .makeScene =
                [] {
                    return makePictureScene(
                        [](const Explanation& layer) { return layer.input[u"input"] == flowKindName; });
                },
            .companionKind = videoKindName,
            .isPicture = true,
            .finish =
                [](const Stream& stream, const SceneRequest& request, const JobContext& job) {
                    const auto& flows = dynamic_cast<const FlowStream&>(stream);
                    if (const qsizetype frame = firstMissing(flows, request); frame >= 0) flows.at(frame, job);
                }};
}

} // namespace kinelens
