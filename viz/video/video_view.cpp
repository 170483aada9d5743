#include "core/video/video_stream.h"
#include "viz/video/picture_scene.h"
#include "viz/video/scene_kinds.h"
#include "viz/video/skeleton_in_picture.h"

#include <QPainter>

namespace kinelens {
namespace {

/// -1 if it has none there. One whose frames are only numbered goes by the video's number, whatever the rate does.
qsizetype skeletonFrameFor(const SkeletonStream& skeleton, const VideoStream& video, qsizetype frame, qint64 timeUs) {
    if (skeleton.details().contains(untimedKey)) {
        const qint64 first = skeleton.details()[u"first_frame"].toInteger();
        timeUs = qRound64(1e6 * static_cast<double>(frame - (first < std::ssize(video.frameTimes()) ? first : 0)) /
                          assumedRate);
    }
    const std::vector<std::int64_t>& times = skeleton.frameTimes();
    const qint64 halfStep = times.size() > 1 ? (times.back() - times.front()) / (std::ssize(times) - 1) / 2 : 1000;
    const qsizetype nearest = frameAt(times, timeUs + halfStep);
    return std::abs(times[nearest] - timeUs) <= halfStep ? nearest : -1;
}

void drawSkeleton(QImage& picture, const SkeletonStream& skeleton, qsizetype frame, QSize videoPixels) {
    const RecordedSkeletons recorded = skeleton.asRecorded({.begin = frame, .end = frame + 1});
    QPainter painter(&picture);
    drawSkeletons(painter, recorded.trusted(), placingIn(picture.size(), recorded, videoPixels), Qt::white,
                  std::max(1.2, std::max(picture.width(), picture.height()) / 300.0));
}

std::shared_ptr<const SceneContent> load(const Stream& stream, const SceneRequest& request) {
    const auto& video = dynamic_cast<const VideoStream&>(stream);
    const auto* skeleton = dynamic_cast<const SkeletonStream*>(request.companion.get());
    const qsizetype frame = frameAt(video.frameTimes(), request.range.begin);
    auto content = std::make_shared<PictureContent>();
    content->timeUs = request.range.begin;
    content->caption = u"%1×%2"_s.arg(video.pixels().width()).arg(video.pixels().height());
    content->picture =
        video.pictureAt(frame)(sizeToDraw(video.shape(), request.detail, skeleton != nullptr), QImage::Format_RGB32);
    if (const qsizetype own = skeleton != nullptr ? skeletonFrameFor(*skeleton, video, frame, request.companionUs) : -1;
        own >= 0)
        drawSkeleton(content->picture, *skeleton, own, video.pixels());
    content->picture.convertTo(QImage::Format_RGBX8888);
    return content;
}

} // namespace

SceneKind videoSceneKind() {
    return {.name = videoKindName,
            .overlays = {&Overlays::heat},
            .request =
                [](const Stream& stream, qint64 timeUs, const SceneRequest& wanted) {
                    SceneRequest request{.range = frameRangeAt(stream, timeUs), .detail = wanted.detail};
                    const auto* skeleton = dynamic_cast<const SkeletonStream*>(wanted.companion.get());
                    if (skeleton != nullptr && wanted.overlays.skeleton && liesInPicture(*skeleton)) {
                        request.companion = wanted.companion;
                        request.companionUs = wanted.companionUs;
                    }
                    return request;
                },
            .load = load,
            .makeScene = [] { return makePictureScene([](const Explanation&) { return true; }); },
            .companionKind = skeletonKindName,
            .isPicture = true};
}

} // namespace kinelens
