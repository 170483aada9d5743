#include "models/pose/search.h"

#include "core/modules.h"

#include <numbers>

namespace kinelens {
namespace {

constexpr float leastToFollow = 0.5F, leastToStart = 0.9F;
constexpr float sameBody = 0.07F;
/// Frames between looks for somebody new, with nobody in view and otherwise.
constexpr int emptyStep = 1, busyStep = 4;

ColourView viewOf(const QImage& picture) {
    return {picture.constBits(), picture.width(), picture.height()};
}

/// The detector sees only faces that are upright and not small, so it takes turns at the whole picture, turned
/// copies, and closer parts.
std::vector<Patch> looksAt(QSizeF picture) {
    constexpr float quarter = std::numbers::pi_v<float> / 2;
    const float longSide = static_cast<float>(std::max(picture.width(), picture.height()));
    const float width = static_cast<float>(picture.width()) / longSide,
                height = static_cast<float>(picture.height()) / longSide;
    const Patch whole{width / 2, height / 2, 1};
    std::vector<Patch> others;
    const auto addParts = [&](float side) {
        const auto stepsOver = [&](float length) { return std::max(1, qCeil((length - side) / (0.7F * side)) + 1); };
        const auto centreOf = [&](int step, float length) {
            return stepsOver(length) == 1 ? length / 2
                                          : side / 2 + (length - side) * static_cast<float>(step) /
                                                           static_cast<float>(stepsOver(length) - 1);
        };
        for (int row = 0; row < stepsOver(height); ++row)
            for (int column = 0; column < stepsOver(width); ++column)
                others.push_back({centreOf(column, width), centreOf(row, height), side});
    };
    for (const float turns : {2.0F, 1.0F, -1.0F})
        others.push_back({whole.x, whole.y, 1, turns * quarter});
    addParts(0.45F);
    std::vector<Patch> looks;
    for (std::size_t index = 0; index < others.size(); ++index) {
        if (index % 3 == 0) looks.push_back(whole);
        looks.push_back(others[index]);
    }
    // So that every look comes round, whichever step is taken.
    while (std::gcd(looks.size(), busyStep) != 1)
        looks.push_back(whole);
    return looks;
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
            if (!isFull(frame) && (first_ + frame) % (found_[frame].empty() ? emptyStep : busyStep) == 0)
                lookForMore(frame);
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
        const auto isSame = [&](const Sighting& other) { return distanceBetween(sighting, other) < sameBody; };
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
            if (now.score > 0) moved.emplace_back(distanceBetween(earlier, now), now);
        }
        std::ranges::stable_sort(moved, {}, &std::pair<float, Sighting>::first);
        for (const auto& [distance, sighting] : moved)
            add(frame, sighting, leastToFollow);
    }

    void lookForMore(int frame) {
        const std::vector<Patch> bodies =
            networks_.detect(viewOf(pictures_[frame]), looks_[(first_ + frame) % looks_.size()]);
        for (const Patch body : bodies | std::views::take(2 * mostPeople_)) {
            const auto isKnown = [&](const Sighting& known) {
                return std::hypot(known.body.x - body.x, known.body.y - body.y) < 0.1F * known.body.side;
            };
            if (isFull(frame) || std::ranges::any_of(found_[frame], isKnown)) continue;
            // A true body is still there in the patch that its own joints give.
            const Sighting rough = estimate(frame, body);
            if (rough.score < leastToFollow || !add(frame, estimate(frame, rough.body), leastToStart)) continue;
            for (int earlier = frame - 1; earlier >= 0 && !isFull(earlier); --earlier)
                if (!add(earlier, estimate(earlier, found_[earlier + 1].back().body), leastToFollow)) break;
        }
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

std::unique_ptr<PoseNetworks> openPoseNetworks(const QString& detector, const QString& estimator, int threads) {
    static const auto* const module = loadModule<PoseModule>(KINELENS_MODULE, "kinelensPose", u"the pose networks"_s);
    return module->open(detector.toStdString(), estimator.toStdString(), threads);
}

float distanceBetween(const Sighting& one, const Sighting& other) {
    // Left and right may be the other way round in a second look at one body, so each pair counts by its middle.
    constexpr std::array pairs{Sighting::shoulders, Sighting::shoulders + 2, Sighting::hips, Sighting::knees};
    float sum = 0;
    for (const int left : pairs) {
        const auto apart = [&](std::size_t axis) {
            return (one.joints.at(left).at(axis) + one.joints.at(left + 1).at(axis) - other.joints.at(left).at(axis) -
                    other.joints.at(left + 1).at(axis)) /
                   2;
        };
        sum += std::hypot(apart(0), apart(1));
    }
    return sum / pairs.size() / std::max(1e-3F, std::min(one.body.side, other.body.side));
}

std::vector<Sighting> searchFrames(PoseNetworks& networks, std::span<const QImage> pictures, int first,
                                   std::span<const Sighting> earlier, int mostPeople, const JobContext& job) {
    const auto last = std::ranges::lower_bound(earlier, first - 1, {}, &Sighting::frame);
    return Search(networks, pictures, first, mostPeople, job).run({last, earlier.end()});
}

} // namespace kinelens
