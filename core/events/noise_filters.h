#pragma once

#include "core/events/event_stream.h"

namespace kinelens {

/// Each is off at 0. They apply in this order, each to what the one before has left.
struct NoiseSettings {
    double hotPixels = 0;    ///< A pixel is hot if it fires this many times as often as its neighbours do.
    double refractoryMs = 0; ///< A pixel rests this long after each event that is kept.
    double supportMs = 0;    ///< One of the eight neighbours must have fired this recently.
    double motionMs = 0;     ///< The neighbours that fired this recently must show an edge at a plausible speed.

    bool any() const { return hotPixels > 0 || refractoryMs > 0 || supportMs > 0 || motionMs > 0; }
    bool operator==(const NoiseSettings&) const = default;
    /// From the keys hot_pixels, refractory, support and motion.
    static NoiseSettings fromJson(const QJsonObject& settings);
};

/// Judges events in the order of their times.
class NoiseFilter {
public:
    /// It reads the range once, if it is to find hot pixels.
    NoiseFilter(const NoiseSettings& settings, const EventStream& stream, TimeRange range = {},
                EventStream::As as = EventStream::As::Shown);

    bool keeps(const Event& event);
    void apply(Events& events);

private:
    /// The maps have a border of one pixel.
    std::size_t placeOf(const Event& event) const { return (event.y + std::size_t{1}) * stride_ + event.x + 1; }
    void findHotPixels(const std::vector<std::uint32_t>& counts);
    bool isSupported(std::size_t place, std::int64_t time) const;
    bool movesPlausibly(const std::vector<std::int64_t>& latest, std::size_t place, std::int64_t time) const;

    NoiseSettings settings_;
    std::size_t stride_;
    double topSpeed_; ///< In pixels a microsecond.
    std::array<std::size_t, 8> neighbours_{};
    std::vector<bool> hot_;
    std::vector<std::int64_t> lastKept_;
    std::vector<std::int64_t> lastFired_;
    std::array<std::vector<std::int64_t>, 2> lastOfPolarity_;
};

} // namespace kinelens
