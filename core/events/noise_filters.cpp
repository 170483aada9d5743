#include "core/events/noise_filters.h"

namespace kinelens {
namespace {

constexpr std::int64_t never = std::numeric_limits<std::int64_t>::min() / 2;
constexpr std::array<std::pair<int, int>, 8> around{
    {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}};

bool isWithin(std::int64_t microseconds, double milliseconds) {
    return static_cast<double>(microseconds) <= 1000 * milliseconds;
}

} // namespace

NoiseSettings NoiseSettings::fromJson(const QJsonObject& settings) {
    return {.hotPixels = settings[u"hot_pixels"].toDouble(),
            .refractoryMs = settings[u"refractory"].toDouble(),
            .supportMs = settings[u"support"].toDouble(),
            .motionMs = settings[u"motion"].toDouble()};
}

NoiseFilter::NoiseFilter(const NoiseSettings& settings, const EventStream& stream, TimeRange range, EventStream::As as)
    : settings_(settings), stride_(stream.sensor(as).width() + 2),
      // Nothing in view crosses the picture in 10 ms. Flicker, which lights all pixels at once, seems to.
      topSpeed_(std::max(stream.sensor().width(), stream.sensor().height()) / 10'000.0) {
    for (std::size_t index = 0; index < around.size(); ++index)
        neighbours_.at(index) = around.at(index).second * stride_ + around.at(index).first;
    const std::size_t places = stride_ * (stream.sensor(as).height() + 2);
    if (settings.refractoryMs > 0) lastKept_.assign(places, never);
    if (settings.supportMs > 0) lastFired_.assign(places, never);
    if (settings.motionMs > 0) lastOfPolarity_.fill(std::vector(places, never));
    if (settings.hotPixels <= 0) return;
    std::vector<std::uint32_t> counts(places);
    stream.forEachBlock(range, as, [&](const Events& block) {
        for (const Event& event : block)
            ++counts[placeOf(event)];
    });
    findHotPixels(counts);
}

void NoiseFilter::findHotPixels(const std::vector<std::uint32_t>& counts) {
    hot_.resize(counts.size());
    for (std::size_t place = 0; place < counts.size(); ++place) {
        if (counts[place] == 0) continue;
        double sum = 0;
        for (const std::size_t step : neighbours_)
            sum += counts[place + step];
        hot_[place] = counts[place] > settings_.hotPixels * (sum / 8 + 1);
    }
}

bool NoiseFilter::isSupported(std::size_t place, std::int64_t time) const {
    return std::ranges::any_of(
        neighbours_, [&](std::size_t step) { return isWithin(time - lastFired_[place + step], settings_.supportMs); });
}

/// Fits the plane dt = a dx + b dy through the event and its recent neighbours. Its slope is one over the speed.
bool NoiseFilter::movesPlausibly(const std::vector<std::int64_t>& latest, std::size_t place, std::int64_t time) const {
    double xx = 0, xy = 0, yy = 0, xt = 0, yt = 0;
    for (std::size_t index = 0; index < around.size(); ++index) {
        const std::int64_t age = time - latest[place + neighbours_.at(index)];
        if (!isWithin(age, settings_.motionMs)) continue;
        const auto [dx, dy] = around.at(index);
        xx += dx * dx;
        xy += dx * dy;
        yy += dy * dy;
        xt += dx * static_cast<double>(age);
        yt += dy * static_cast<double>(age);
    }
    const double determinant = xx * yy - xy * xy; // 0 unless two neighbours lie in different directions
    return determinant > 0 && std::hypot(xt * yy - yt * xy, yt * xx - xt * xy) / determinant * topSpeed_ >= 1;
}

bool NoiseFilter::keeps(const Event& event) {
    const std::size_t place = placeOf(event);
    if (!hot_.empty() && hot_[place]) return false;
    if (!lastKept_.empty()) {
        if (isWithin(event.t - lastKept_[place] + 1, settings_.refractoryMs)) return false;
        lastKept_[place] = event.t;
    }
    if (!lastFired_.empty()) {
        lastFired_[place] = event.t;
        if (!isSupported(place, event.t)) return false;
    }
    std::vector<std::int64_t>& latest = lastOfPolarity_.at(event.on);
    if (latest.empty()) return true;
    latest[place] = event.t;
    return movesPlausibly(latest, place, event.t);
}

void NoiseFilter::apply(Events& events) {
    if (settings_.any()) std::erase_if(events, [&](const Event& event) { return !keeps(event); });
}

} // namespace kinelens
