#include "core/skeleton/kept_sightings.h"
#include "core/skeleton/skeleton_in_picture.h"
#include "viz/video/picture_scene.h"
#include "viz/video/scene_kinds.h"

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

void draw(QImage& picture, const Skeletons& skeletons, const std::function<QPointF(QVector3D)>& place) {
    QPainter painter(&picture);
    drawSkeletons(painter, skeletons, place, Qt::white,
                  std::max(1.2, std::max(picture.width(), picture.height()) / 300.0));
}

/// Over each one's highest joint.
void drawNumbers(QImage& picture, const Skeletons& skeletons, const std::function<QPointF(QVector3D)>& place) {
    const int side = std::max(12, std::max(picture.width(), picture.height()) / 22);
    QPainter painter(&picture);
    QFont font;
    font.setPixelSize(side * 4 / 5);
    font.setBold(true);
    painter.setFont(font);
    painter.setPen(Qt::white);
    for (qsizetype person = 0; person < skeletons.people; ++person) {
        if (!skeletons.shows(0, person)) continue;
        const QPointF top = std::ranges::min(
            skeletons.pose(0, person) | std::views::filter(isPresent) | std::views::transform(place), {}, &QPointF::y);
        const QRectF tag(top.x() - side / 2.0, std::max(0.0, top.y() - 1.8 * side), side, side);
        painter.fillRect(tag, colourOfPerson(person));
        painter.drawText(tag, Qt::AlignCenter, QString::number(person + 1));
    }
}

void addSkeleton(PictureContent& content, const SkeletonStream& skeleton, qsizetype frame, QSize videoPixels,
                 const std::optional<Grip>& dragged) {
    const RecordedSkeletons recorded = skeleton.asRecorded({.begin = frame, .end = frame + 1});
    const QSizeF units = pictureUnitsOf(recorded, videoPixels);
    Skeletons skeletons = recorded.trusted();
    for (qsizetype person = 0; recorded.liesFlatInPicture() && person < skeletons.people; ++person)
        for (int joint = 0; joint < skeletons.joints(); ++joint) {
            QVector3D& point = skeletons.pose(0, person)[joint];
            if (!isPresent(point)) continue;
            content.grips.push_back(
                {frame, person, joint, {point.x() / units.width(), point.y() / units.height()}, units});
            if (dragged && std::tie(dragged->frame, dragged->person, dragged->joint) == std::tie(frame, person, joint))
                point = dragged->asRecorded();
        }
    const auto place = placingIn(content.picture.size(), recorded, videoPixels);
    draw(content.picture, skeletons, place);
    if (skeletons.people > 1) drawNumbers(content.picture, skeletons, place);
}

std::shared_ptr<const SceneContent> load(const Stream& stream, const SceneRequest& request) {
    const auto& video = dynamic_cast<const VideoStream&>(stream);
    const auto* skeleton = dynamic_cast<const SkeletonStream*>(request.companion.get());
    const qsizetype frame = frameAt(video.frameTimes(), request.range.begin);
    auto content = std::make_shared<PictureContent>();
    content->timeUs = request.range.begin;
    content->caption = u"%1×%2"_s.arg(video.pixels().width()).arg(video.pixels().height());
    const Skeletons sighted = skeleton == nullptr && request.overlays.skeleton ? sightedIn(video, frame) : Skeletons();
    content->picture = video.pictureAt(frame)(
        sizeToDraw(video.shape(), request.detail, skeleton != nullptr || sighted.people > 0), QImage::Format_RGB32);
    if (sighted.people > 0)
        draw(content->picture, sighted,
             [side = std::max(content->picture.width(), content->picture.height())](QVector3D point) {
                 return side * point.toPointF();
             });
    if (const qsizetype own = skeleton != nullptr ? skeletonFrameFor(*skeleton, video, frame, request.companionUs) : -1;
        own >= 0)
        addSkeleton(*content, *skeleton, own, video.pixels(), request.dragged);
    content->picture.convertTo(QImage::Format_RGBX8888);
    return content;
}

} // namespace

SceneKind videoSceneKind() {
    return {.name = videoKindName,
            .overlays = {&Overlays::heat},
            .request =
                [](const Stream& stream, qint64 timeUs, const SceneRequest& wanted) {
                    SceneRequest request{.range = frameRangeAt(stream, timeUs),
                                         .overlays = {.skeleton = wanted.overlays.skeleton},
                                         .detail = wanted.detail,
                                         .dragged = wanted.dragged};
                    const auto* skeleton = dynamic_cast<const SkeletonStream*>(wanted.companion.get());
                    if (skeleton != nullptr && wanted.overlays.skeleton && liesInPicture(skeleton->details())) {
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
