#include "core/events/event_sensor.h"

namespace kinelens {

Events EventSensor::see(std::span<const float> levels, std::int64_t timeUs) {
    if (before_.empty()) fired_.assign_range(levels);
    Events events;
    const auto elapsedUs = static_cast<float>(timeUs - beforeUs_);
    for (std::size_t pixel = 0; pixel < before_.size(); ++pixel)
        while (std::abs(levels[pixel] - fired_[pixel]) >= threshold_) {
            const bool on = levels[pixel] > fired_[pixel];
            fired_[pixel] += on ? threshold_ : -threshold_;
            const float share = (fired_[pixel] - before_[pixel]) / (levels[pixel] - before_[pixel]);
            events.push_back(
                {beforeUs_ + std::clamp<std::int64_t>(std::llround(share * elapsedUs), 0, timeUs - beforeUs_),
                 static_cast<std::uint16_t>(pixel % size_.width()), static_cast<std::uint16_t>(pixel / size_.width()),
                 on});
        }
    std::ranges::stable_sort(events, {}, &Event::t);
    before_.assign_range(levels);
    beforeUs_ = timeUs;
    return events;
}

} // namespace kinelens
