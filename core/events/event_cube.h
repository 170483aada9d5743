#pragma once

#include "core/events/noise_filters.h"

#include <QTransform>

namespace kinelens {

/// Every clip is scaled into a cube of this side, whatever its sensor and its length.
inline constexpr float cubeSide = 128;

struct CubeEvent {
    std::uint16_t x;
    std::uint16_t y : 15;
    std::uint16_t on : 1;
    float t; ///< From 0 at the first event to 1 at the last.
};

/// A clip's events as the models take them: upright, filtered, and in the order of their times.
struct EventCube {
    /// Past this many they are thinned evenly.
    static constexpr qint64 mostEventsKept = 2'000'000;

    QSize sensor;
    std::vector<CubeEvent> events;
    qint64 firstUs = 0; ///< On the stream's clock.
    qint64 lastUs = 0;

    /// Why so many are no single sample, or nothing if they can be.
    static QString objection(qint64 events);

    /// A sensor whose size was only inferred is taken to be `usualSensor`, if that holds its events.
    static EventCube read(const EventStream& stream, TimeRange range, const NoiseSettings& noise,
                          QSize usualSensor = {});

    qint64 timeOf(float share) const { return firstUs + qRound64(share * static_cast<double>(lastUs - firstUs)); }
};

/// Where a clip's pixels come to lie in the cube.
struct Framing {
    bool centre = false; ///< The events' mean goes to the middle.
    double spread = 0;   ///< Above 0, each axis is scaled so that their deviation along it is this.

    /// From the keys centre and spread.
    static Framing fromJson(const QJsonObject& settings);
    QTransform of(const EventCube& cube) const;
};

} // namespace kinelens
