#pragma once

#include <QImage>
#include <QSize>

#include <span>
#include <vector>

namespace kinelens {

/// One pixel grew brighter or darker. It is laid out as in AEDAT 4.
struct Event {
    std::int64_t t; ///< In microseconds.
    std::uint16_t x;
    std::uint16_t y;
    std::uint8_t on;

    bool operator==(const Event&) const = default;
};

using Events = std::vector<Event>;

/// An edge of a signal from outside the camera.
struct Trigger {
    std::int64_t t = 0;
    std::uint8_t channel = 0;
    bool rising = true;

    bool operator==(const Trigger&) const = default;
};

/// An ordinary picture, from a camera that takes both.
struct CameraFrame {
    std::int64_t t = 0;
    QImage picture;
};

/// No side of a sensor is longer.
inline constexpr int longestSensorSide = 4096;

/// How stored pixels are brought upright: the format's flips, then the user's turn.
struct Orientation {
    bool flipX = false;
    bool flipY = false;
    int turnDegrees = 0; ///< Clockwise.
    int firstPixel = 0;  ///< MATLAB counts from 1.

    /// What the stored pixels lie within.
    QSize stored(QSize sensor) const { return sensor + QSize(firstPixel, firstPixel); }
    QSize upright(QSize sensor) const { return turnDegrees % 180 == 0 ? sensor : sensor.transposed(); }

    void apply(std::span<Event> events, QSize sensor) const {
        // A quarter turn is a flip and a swap of the axes.
        const bool mirrorX = flipX != (turnDegrees >= 180),
                   mirrorY = flipY != (turnDegrees == 90 || turnDegrees == 180);
        for (Event& event : events) {
            event.x = std::max(0, event.x - firstPixel);
            event.y = std::max(0, event.y - firstPixel);
            if (mirrorX) event.x = sensor.width() - 1 - event.x;
            if (mirrorY) event.y = sensor.height() - 1 - event.y;
            if (turnDegrees % 180 != 0) std::swap(event.x, event.y);
        }
    }

    QImage apply(const QImage& picture) const {
        Qt::Orientations flips;
        flips.setFlag(Qt::Horizontal, flipX).setFlag(Qt::Vertical, flipY);
        return picture.flipped(flips).transformed(QTransform().rotate(turnDegrees));
    }
};

} // namespace kinelens
