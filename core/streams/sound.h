#pragma once

#include <QtGlobal>

#include <span>
#include <vector>

namespace kinelens {

/// Sound is handed around as floats at one rate, left and right in turn. Samples are counted in such pairs.
inline constexpr qint64 soundRate = 48'000;

/// It belongs to one thread, and is quickest forwards.
class SoundSource {
public:
    virtual ~SoundSource() = default;
    /// Sample 0 is at 0 on its stream's clock. Where there is no sound, it gives silence.
    virtual std::vector<float> read(qint64 first, qint64 count) = 0;
};

class Speaker {
public:
    virtual ~Speaker() = default;
    /// Drops what is waiting.
    virtual void restart(double speed) = 0;
    virtual void queue(std::span<const float> sound) = 0;
    virtual qint64 samplesWaiting() const = 0;
};

} // namespace kinelens
