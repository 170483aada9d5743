#include "viz/skeleton/hands_view.h"

#include "core/skeleton/skeleton_in_picture.h"
#include "core/skeleton/tracking.h"
#include "core/streams/mask.h"
#include "core/video/video_stream.h"
#include "viz/colours.h"
#include "viz/video/picture_scene.h"

#include <QPainter>

namespace kinelens {
namespace {

constexpr int side = 320;
constexpr qint64 trailUs = 1'000'000;
constexpr qsizetype framesAhead = 4;

struct Hand {
    QString name;
    std::vector<int> joints;
};

/// A layout that has no sides is one hand.
QList<Hand> handsOf(const Layout& layout) {
    QList<Hand> hands;
    for (const QString& name : {u"left hand"_s, u"right hand"_s, u"hand"_s}) {
        Hand hand{name};
        for (int joint = 0; joint < layout.jointCount(); ++joint)
            if (Hidden{.bodyPart = name}.coversJoint(layout.joints[joint])) hand.joints.push_back(joint);
        if (!hand.joints.empty() && (hands.isEmpty() || name != u"hand")) hands << hand;
    }
    return hands;
}

/// The second before a frame and a little after it, in metres and as it is seen.
struct Span {
    Skeletons skeletons;
    Skeletons seen; ///< Flat, with y down.
    qsizetype frame;
    qsizetype person;
    QImage video;

    Span(const SkeletonStream& stream, const SceneRequest& request) {
        const std::vector<std::int64_t>& times = stream.frameTimes();
        const qsizetype now = frameAt(times, request.range.begin),
                        first = frameAt(times, request.range.begin - trailUs);
        const RecordedSkeletons recorded = stream.asRecorded({first, now + framesAhead + 1});
        skeletons = seen = recorded.trusted();
        recorded.placement.apply(skeletons.points);
        frame = now - first;
        person = mainPersonOf(skeletons);
        if (const auto* source = dynamic_cast<const VideoStream*>(request.companion.get())) {
            video = source->pictureAt(frameAt(source->frameTimes(), request.companionUs + 50))(source->shape(),
                                                                                               QImage::Format_RGB32);
            const auto place = placingIn(video.size(), recorded, source->pixels());
            std::ranges::transform(seen.points, seen.points.begin(),
                                   [&](QVector3D point) { return QVector3D(place(point)); });
        } else { // the camera looks along z, so x grows to the left
            std::ranges::transform(skeletons.points, seen.points.begin(),
                                   [](QVector3D point) { return QVector3D(-point.toPointF()); });
        }
    }

    /// It follows the hand's mean over a few frames, or it would shake with the jitter that it is to show.
    QRectF cropOf(const Hand& hand) const {
        std::vector<QVector3D> near;
        for (qsizetype at = std::max<qsizetype>(0, frame - framesAhead); at < seen.frames(); ++at)
            for (const int joint : hand.joints)
                if (const QVector3D point = seen.pose(at, person)[joint]; isPresent(point)) near.push_back(point);
        if (near.empty()) return {};
        const QPointF centre = (std::reduce(near.begin(), near.end()) / static_cast<float>(near.size())).toPointF();
        const double reach = (seen.layout->landmarks ? 0.4 : 1.5) * bodySize(seen);
        return {centre - QPointF(reach, reach), centre + QPointF(reach, reach)};
    }
};

void paintHand(QPainter& painter, const Span& span, const Hand& hand, QRectF crop) {
    const auto place = [&](QVector3D point) { return (point.toPointF() - crop.topLeft()) * side / crop.width(); };
    for (qsizetype series = 2; const int joint : hand.joints) {
        QColor colour = seriesColour(series++, true);
        for (qsizetype at = 1; at <= span.frame; ++at) {
            const QVector3D from = span.seen.pose(at - 1, span.person)[joint],
                            to = span.seen.pose(at, span.person)[joint];
            colour.setAlphaF(static_cast<float>(at) / static_cast<float>(span.frame));
            painter.setPen(QPen(colour, 2));
            if (isPresent(to - from)) painter.drawLine(place(from), place(to));
        }
    }
    Skeletons pose{span.seen.layout, 1, {std::from_range, span.seen.pose(span.frame, span.person)}};
    painter.setOpacity(0.25);
    drawSkeletons(painter, pose, place, Qt::white, 2);
    for (int joint = 0; joint < pose.joints(); ++joint)
        if (!std::ranges::contains(hand.joints, joint)) pose.points[joint] = missingPoint;
    painter.setOpacity(1);
    drawSkeletons(painter, pose, place, Qt::white, 4);
}

std::shared_ptr<const SceneContent> load(const Stream& stream, const SceneRequest& request) {
    const Span span(dynamic_cast<const SkeletonStream&>(stream), request);
    const QList<Hand> hands = handsOf(*span.skeletons.layout);
    auto content = std::make_shared<PictureContent>();
    content->canBeHidden = false;
    content->caption = hands.isEmpty() ? u"This layout has no hands"_s : u"Trails and jitter of the last second"_s;
    content->picture = QImage((span.video.isNull() ? 1 : 2) * side, std::max(1, static_cast<int>(hands.size())) * side,
                              QImage::Format_RGBX8888);
    content->picture.fill(QColor(0x1D1F23));
    QPainter painter(&content->picture);
    QFont font = painter.font();
    font.setPixelSize(side / 13);
    painter.setFont(font);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    for (const Hand& hand : hands) {
        const QRectF crop = span.cropOf(hand);
        painter.setClipping(false);
        if (!span.video.isNull() && !crop.isEmpty()) painter.drawImage(QRectF(side, 0, side, side), span.video, crop);
        painter.setClipRect(0, 0, side, side);
        if (!crop.isEmpty()) paintHand(painter, span, hand, crop);
        const float jitterMm = 1000 * jitterOf(span.skeletons, span.person, hand.joints);
        painter.fillRect(0, 0, side, side / 9, QColor(0x383C43));
        painter.setPen(Qt::white);
        painter.drawText(QRect(8, 0, side, side / 9), Qt::AlignVCenter,
                         hand.name + (crop.isEmpty() ? u": not tracked"_s : u": %1 mm jitter"_s.arg(qRound(jitterMm))));
        painter.translate(0, side);
    }
    return content;
}

} // namespace

const SceneKind& handsSceneKind() {
    static const SceneKind kind{.name = u"hands"_s,
                                .request =
                                    [](const Stream& stream, qint64 timeUs, const SceneRequest& wanted) {
                                        SceneRequest request{.range = frameRangeAt(stream, timeUs)};
                                        if (liesInPicture(dynamic_cast<const SkeletonStream&>(stream).details())) {
                                            request.companion = wanted.companion;
                                            request.companionUs = wanted.companionUs;
                                        }
                                        return request;
                                    },
                                .load = load,
                                .makeScene = [] { return makePictureScene([](const Explanation&) { return false; }); },
                                .companionKind = videoKindName,
                                .isPicture = true};
    return kind;
}

} // namespace kinelens
