#include "models/video/hands_stream.h"

#include "core/skeleton/skeleton_in_picture.h"
#include "core/skeleton/tracking.h"

namespace kinelens {
namespace {

constexpr float sideInTrunks = 0.8F;
/// A hand and what it holds lie this much of the forearm beyond the wrist.
constexpr float beyondWrist = 0.3F;
/// A square is the mean over this long either way, which steadies it and bridges short gaps.
constexpr qint64 steadyingUs = 70'000, bridgingUs = 400'000;

/// For each side, the wrist and the elbow. None if the layout lacks one.
std::optional<std::array<std::array<qsizetype, 2>, 2>> armsOf(const Layout& layout) {
    const QStringList parts = bodyPartsOf(layout.joints);
    const auto find = [&](const QString& side, const QString& part, const QString& inRigs) {
        return parts.contains(side + part) ? parts.indexOf(side + part) : parts.indexOf(side + inRigs);
    };
    const auto armOf = [&](const QString& side) {
        return std::array{find(side, u"wrist"_s, u"hand"_s), find(side, u"elbow"_s, u"forearm"_s)};
    };
    const std::array arms{armOf(u"right "_s), armOf(u"left "_s)};
    return std::ranges::contains(arms | std::views::join, -1) ? std::nullopt : std::optional(arms);
}

/// Some frames of a skeleton, in the square pixels of a video.
class Arms {
public:
    Arms(const SkeletonStream& skeleton, TimeRange span, const VideoStream& video) : shape_(video.shape()) {
        const RowRange rows = skeleton.framesWithin({span.begin - bridgingUs, span.end + bridgingUs});
        times_ = std::span(skeleton.frameTimes()).subspan(rows.begin, rows.end - rows.begin);
        const RecordedSkeletons recorded = skeleton.asRecorded(rows);
        const auto place = placingIn(shape_, recorded, video.pixels());
        skeletons_ = recorded.trusted();
        for (QVector3D& point : skeletons_.points)
            if (isPresent(point)) point = QVector3D(place(point));
        arms_ = armsOf(*skeletons_.layout).value_or(decltype(arms_)());
    }

    const Skeletons& skeletons() const { return skeletons_; }

    /// In a picture a trunk is shortened whenever it leans, so the longer ones count.
    float sideFor(qsizetype person) const {
        const std::optional<Landmarks>& at = skeletons_.layout->landmarks;
        std::vector<float> sizes;
        for (qsizetype frame = 0; frame < skeletons_.frames(); ++frame) {
            const Pose pose = skeletons_.pose(frame, person);
            const float trunk = at ? midway(pose, at->neck).distanceToPoint(midway(pose, at->pelvis)) : missingValue;
            const auto forearm = [&](std::size_t side) {
                return pose[arms_.at(side)[0]].distanceToPoint(pose[arms_.at(side)[1]]);
            };
            if (const float size = std::fmax(trunk, 1.7F * std::fmax(forearm(0), forearm(1))); size > 0)
                sizes.push_back(size);
        }
        return sizes.empty() ? 0 : std::max(4.0F, sideInTrunks * quantile(sizes, 0.7));
    }

    QRectF squareAt(qint64 timeUs, qsizetype person, std::size_t hand, float side) const {
        for (const qint64 reachUs : {steadyingUs, bridgingUs}) {
            QVector3D sum;
            float count = 0;
            for (auto time = std::ranges::lower_bound(times_, timeUs - reachUs);
                 time != times_.end() && *time <= timeUs + reachUs; ++time) {
                const Pose pose = skeletons_.pose(time - times_.begin(), person);
                const QVector3D wrist = pose[arms_.at(hand)[0]], elbow = pose[arms_.at(hand)[1]];
                if (!isPresent(wrist)) continue;
                sum += isPresent(elbow) ? wrist + beyondWrist * (wrist - elbow) : wrist;
                ++count;
            }
            if (count > 0)
                return QTransform::fromScale(1.0 / shape_.width(), 1.0 / shape_.height())
                    .mapRect(QRectF((sum / count).toPointF() - QPointF(side, side) / 2, QSizeF(side, side)));
        }
        return {};
    }

private:
    QSize shape_;
    std::span<const std::int64_t> times_;
    Skeletons skeletons_;
    std::array<std::array<qsizetype, 2>, 2> arms_{};
};

} // namespace

HandsStream::HandsStream(std::shared_ptr<const VideoStream> video, std::shared_ptr<const SkeletonStream> skeleton,
                         std::function<qint64(qint64)> toSkeletonTime, int person)
    : video_(std::move(video)), skeleton_(std::move(skeleton)), toSkeletonTime_(std::move(toSkeletonTime)),
      person_(person) {}

std::shared_ptr<Stream> HandsStream::cut(Cut part) const {
    return std::make_shared<HandsStream>(video_->cut(part)->shareAs<VideoStream>(), skeleton_, toSkeletonTime_,
                                         part.person);
}

const std::vector<Tiles>& HandsStream::allTiles() const {
    std::call_once(followed_, [this] {
        qint64 firstUs = 0;
        for (const VideoStream* part = video_.get(); part->cutFrom().first; part = part->cutFrom().first.get())
            firstUs += part->cutFrom().second.beginUs;
        const auto timeOf = [&](qint64 ownUs) { return toSkeletonTime_(firstUs + ownUs); };
        const Arms arms(*skeleton_, {timeOf(frameTimes().front()), timeOf(frameTimes().back())}, *video_);
        std::vector<qsizetype> people = rankPeople(arms.skeletons());
        if (person_ > 0 && person_ <= arms.skeletons().people) people = {person_ - 1};
        tiles_.resize(frameTimes().size());
        if (people.empty()) return;
        const bool isAlone = people.size() == 1;
        for (std::size_t row = 0; row < 2; ++row) {
            const qsizetype person = people[isAlone ? 0 : row];
            const float side = arms.sideFor(person) * (isAlone && row == 1 ? 2.0F : 1.0F);
            for (const auto [tiles, time] : std::views::zip(tiles_, frameTimes()))
                for (std::size_t hand = 0; hand < 2; ++hand)
                    tiles.at(2 * row + hand) = arms.squareAt(timeOf(time), person, hand, side);
        }
    });
    return tiles_;
}

Tiles HandsStream::tilesOf(const Shot& shot) const {
    Tiles tiles = allTiles()[shot.frame];
    for (QRectF& tile : tiles)
        tile = QTransform(tile.width(), 0, 0, tile.height(), tile.x(), tile.y()).mapRect(shot.crop.area);
    return tiles;
}

Guide handsGuide() {
    return {.kind = skeletonKindName,
            .noun = u"a skeleton with arms that lies in its picture"_s,
            .find =
                [](const StreamInfo& video, const QList<StreamInfo>& all) {
                    const StreamInfo* skeleton = skeletonIn(video, all);
                    return skeleton != nullptr && armsOf(layoutOf(skeleton->details)) ? skeleton : nullptr;
                },
            .open =
                [](const StreamInfo& video, const StreamInfo& skeleton, const StreamOpener& open) {
                    StreamInfo whole = skeleton;
                    whole.cut.reset();
                    return std::make_shared<HandsStream>(
                        open(video)->shareAs<VideoStream>(), open(whole)->shareAs<SkeletonStream>(),
                        [video, whole](qint64 timeUs) { return whole.toStreamTime(video.toClipTime(timeUs)); },
                        video.cut.value_or(Cut()).person);
                }};
}

} // namespace kinelens
