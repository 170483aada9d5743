#include "core/events/downsampling.h"

// The general way takes a selection for every cut. Here each box stays in the order of time, so a cut in time is free,
// and pixels are few enough to find their median by counting.

namespace kinelens {
namespace {

struct Box {
    std::array<int, 2> low;
    std::array<int, 2> high;
    float firstTime;
    float lastTime;
};

template <int Axis>
int pixelOf(CubeEvent event) {
    return Axis == 0 ? event.x : event.y;
}

class Cutter {
public:
    Cutter(qsizetype limit, BoxScale scale, Random& random) : limit_(limit), scale_(scale), random_(random) {}

    std::vector<CubeEvent> chosen;

    /// `next` and `spare` are as long as `events`, which may be `spare` itself.
    void cut(std::span<const CubeEvent> events, CubeEvent* next, CubeEvent* spare, const Box& box) {
        if (std::ssize(events) <= limit_) {
            chosen.push_back(events[random_.below(events.size())]);
            return;
        }
        const std::size_t half = (events.size() + 1) / 2;
        const auto sideOf = [&](int axis) {
            return scale_.pixel[axis] * static_cast<float>(box.high[axis] - box.low[axis]);
        };
        const int axis = sideOf(1) > sideOf(0) ? 1 : 0;
        Box lower = box, upper = box;
        if (scale_.clip * (box.lastTime - box.firstTime) > sideOf(axis)) {
            lower.lastTime = upper.firstTime = events[half].t;
        } else {
            lower.high[axis] = upper.low[axis] =
                axis == 0 ? part<0>(events, half, box, next) : part<1>(events, half, box, next);
            events = {next, events.size()};
            std::swap(next, spare);
        }
        cut(events.first(half), next, spare, lower);
        cut(events.subspan(half), next + half, spare + half, upper);
    }

private:
    /// Copies the `half` lowest events first, and then the others. Returns the median.
    template <int Axis>
    int part(std::span<const CubeEvent> events, std::size_t half, const Box& box, CubeEvent* target) {
        std::uint32_t* const counts = counts_.data();
        std::fill(counts + box.low[Axis], counts + box.high[Axis] + 1, 0);
        for (const CubeEvent event : events)
            ++counts[pixelOf<Axis>(event)];
        int median = box.low[Axis];
        auto lowTies = static_cast<std::int64_t>(half); // of the events on the median
        while (std::cmp_greater_equal(lowTies, counts[median]))
            lowTies -= counts[median++];

        std::size_t lower = 0, upper = half;
        const auto place = [&](CubeEvent event, int bound) {
            const std::size_t isLower = pixelOf<Axis>(event) < bound ? 1 : 0;
            target[upper + ((lower - upper) & (0 - isLower))] = event;
            lower += isLower;
            upper += 1 - isLower;
        };
        auto event = events.begin();
        for (; lowTies > 0; ++event) {
            lowTies -= pixelOf<Axis>(*event) == median ? 1 : 0;
            place(*event, median + 1);
        }
        for (; event != events.end(); ++event)
            place(*event, median);
        return median;
    }

    qsizetype limit_;
    BoxScale scale_;
    Random& random_;
    std::array<std::uint32_t, longestSensorSide> counts_{};
};

} // namespace

std::vector<CubeEvent> downsample(std::span<const CubeEvent> events, qsizetype limit, BoxScale scale, Random& random) {
    if (limit <= 1 || events.empty()) return {std::from_range, events};
    Box box{.low = {longestSensorSide, longestSensorSide}, .firstTime = events.front().t, .lastTime = events.back().t};
    for (const CubeEvent event : events) {
        box.low = {std::min<int>(box.low[0], event.x), std::min<int>(box.low[1], event.y)};
        box.high = {std::max<int>(box.high[0], event.x), std::max<int>(box.high[1], event.y)};
    }
    const auto room = std::make_unique_for_overwrite<CubeEvent[]>(2 * events.size()); // NOLINT(*-avoid-c-arrays)
    Cutter cutter(limit, scale, random);
    cutter.cut(events, room.get(), room.get() + events.size(), box);
    std::ranges::stable_sort(cutter.chosen, {}, &CubeEvent::t);
    return std::move(cutter.chosen);
}

} // namespace kinelens
