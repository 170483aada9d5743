#include "models/pose/search.h"

#include "models/pose/looks.h"

namespace kinelens {
namespace {

constexpr float leastToFollow = 0.5F, leastToStart = 0.9F;
constexpr float sameBody = 0.07F, sameHead = 0.03F;
/// With no face to vouch for it, a body must be beyond doubt.
constexpr float leastWithoutFace = 0.98F;
constexpr int framesOfMovement = 3;

ColourView viewOf(const QImage& picture) {
    return {picture.constBits(), picture.width(), picture.height()};
}

void addClothes(Sighting& sighting, const QImage& picture) {
    const double longSide = std::max(picture.width(), picture.height());
    const auto at = [&](int joint) {
        return longSide * QPointF(sighting.joints.at(joint)[0], sighting.joints.at(joint)[1]);
    };
    const auto meanBetween = [&](int upper, int lower, std::initializer_list<double> sides, std::size_t place) {
        constexpr std::array downs{0.2, 0.35, 0.5, 0.65, 0.8};
        for (const double side : sides)
            for (const double down : downs) {
                const auto across = [&](int left) { return at(left) + side * (at(left + 1) - at(left)); };
                const QPointF point = across(upper) + down * (across(lower) - across(upper));
                const QRgb pixel = picture.pixel(qRound(std::clamp(point.x(), 0.0, picture.width() - 1.0)),
                                                 qRound(std::clamp(point.y(), 0.0, picture.height() - 1.0)));
                for (std::size_t channel = 0; const int value : {qRed(pixel), qGreen(pixel), qBlue(pixel)})
                    sighting.clothes.at(place + channel++) +=
                        static_cast<float>(value) / static_cast<float>(255 * sides.size() * downs.size());
            }
    };
    meanBetween(Sighting::shoulders, Sighting::hips, {0.25, 0.5, 0.75}, 0);
    meanBetween(Sighting::hips, Sighting::knees, {0.0, 1.0}, 3);
}

class Search {
public:
    Search(PoseNetworks& networks, std::span<const QImage> pictures, int first, int mostPeople, const JobContext& job)
        : networks_(networks), pictures_(pictures), first_(first), mostPeople_(mostPeople), job_(job),
          looks_(looksAt(pictures.front().size())), found_(pictures.size()) {}

    std::vector<Sighting> run(std::vector<Sighting> before) {
        for (int frame = 0; frame < std::ssize(pictures_); ++frame) {
            carryOver(before, frame);
            if (!isFull(frame) && (found_[frame].empty() || (first_ + frame) % framesBetweenLooks == 0))
                lookForFaces(frame);
            if (!isFull(frame) && frame >= framesOfMovement && (first_ + frame) % (2 * framesBetweenLooks) == 6)
                lookAtMovement(frame);
            before = found_[frame];
        }
        return {std::from_range, found_ | std::views::join};
    }

private:
    bool isFull(int frame) const { return std::ssize(found_[frame]) >= mostPeople_; }

    Sighting estimate(int frame, Patch body) const {
        job_.stopIfCancelled();
        Sighting sighting = networks_.estimate(viewOf(pictures_[frame]), body);
        sighting.frame = first_ + frame;
        return sighting;
    }

    bool add(int frame, Sighting sighting, float leastScore) {
        constexpr float smallest = 0.04F, largest = 6;
        const auto isSame = [&](const Sighting& other) {
            const float side = std::min(sighting.body.side, other.body.side);
            return distanceBetween(sighting, other) < sameBody * side ||
                   distanceBetween(sighting, other, {Sighting::ears}) < sameHead * side;
        };
        if (!(sighting.score >= leastScore && sighting.body.side > smallest && sighting.body.side < largest) ||
            isFull(frame) || std::ranges::any_of(found_[frame], isSame))
            return false;
        addClothes(sighting, pictures_[frame]);
        found_[frame].push_back(sighting);
        return true;
    }

    /// Where two have come to follow one body, it stays with the one that moved less.
    void carryOver(const std::vector<Sighting>& before, int frame) {
        std::vector<std::pair<float, Sighting>> moved;
        for (const Sighting& earlier : before) {
            const Sighting now = estimate(frame, earlier.body);
            if (now.score > 0) moved.emplace_back(distanceBetween(earlier, now) / earlier.body.side, now);
        }
        std::ranges::stable_sort(moved, {}, &std::pair<float, Sighting>::first);
        for (const auto& [distance, sighting] : moved)
            add(frame, sighting, leastToFollow);
    }

    void lookForFaces(int frame) {
        const std::vector<Patch> bodies =
            networks_.detect(viewOf(pictures_[frame]), looks_[(first_ + frame) % looks_.size()]);
        for (const Patch body : bodies | std::views::take(2 * mostPeople_)) {
            const auto isKnown = [&](const Sighting& known) {
                return std::hypot(known.body.x - body.x, known.body.y - body.y) < 0.1F * known.body.side;
            };
            if (isFull(frame) || std::ranges::any_of(found_[frame], isKnown)) continue;
            start(frame, body, leastToStart);
        }
    }

    void lookAtMovement(int frame) {
        std::vector<Sighting> known = found_[frame];
        known.append_range(found_[frame - framesOfMovement]);
        if (const auto body = movingBodyIn(pictures_[frame], pictures_[frame - framesOfMovement], known))
            start(frame, *body, leastWithoutFace);
    }

    void start(int frame, Patch body, float leastScore) {
        // A true body is still there in the patch that its own joints give.
        const Sighting rough = estimate(frame, body);
        if (rough.score < leastToFollow || !add(frame, estimate(frame, rough.body), leastScore)) return;
        for (int earlier = frame - 1; earlier >= 0 && !isFull(earlier); --earlier)
            if (!add(earlier, estimate(earlier, found_[earlier + 1].back().body), leastToFollow)) break;
    }

    PoseNetworks& networks_;
    std::span<const QImage> pictures_;
    int first_;
    int mostPeople_;
    const JobContext& job_;
    std::vector<Patch> looks_;
    std::vector<std::vector<Sighting>> found_;
};

} // namespace

std::vector<Sighting> searchFrames(PoseNetworks& networks, std::span<const QImage> pictures, int first,
                                   std::span<const Sighting> earlier, int mostPeople, const JobContext& job) {
    const auto last = std::ranges::lower_bound(earlier, first - 1, {}, &Sighting::frame);
    return Search(networks, pictures, first, mostPeople, job).run({last, earlier.end()});
}

} // namespace kinelens
