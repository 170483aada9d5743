#pragma once

#include "core/events/events.h"

namespace kinelens {

struct PolarityColours {
    QColor background = Qt::white;
    QColor off = 0x0072B2;
    QColor on = 0xD55E00;
};

/// Pixels of the sensor are merged, if need be, so that a picture is no larger than `room`.
struct PictureSize {
    QSize sensor;
    QSize room{longestSensorSide, longestSensorSide};
};

/// Each pixel is as strong as it has events, in the colour of most of them.
class CountPicture {
public:
    explicit CountPicture(PictureSize size);

    void add(std::span<const Event> events);
    /// The count that gives the full colour. A tenth of the pixels that fired have more, so that hot ones do not set
    /// it.
    int fullCount() const;
    QImage paint(const PolarityColours& colours, int fullCount) const;

private:
    PictureSize size_;
    std::vector<std::array<int, 2>> counts_;
};

/// Each pixel has the colour of its latest event, fading by e in `decayUs` before `nowUs`.
QImage timeSurface(std::span<const Event> events, qint64 nowUs, qint64 decayUs, PictureSize size,
                   const PolarityColours& colours = {});

} // namespace kinelens
