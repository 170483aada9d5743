#include "viz/colours.h"

#include "core/skeleton/picture_placing.h"

#include <array>
#include <cmath>

namespace kinelens {

QColor ColourScale::at(double value) const {
    const double share = high > low ? std::clamp((value - low) / (high - low), 0.0, 1.0) : 0.5;
    const double place = share * static_cast<double>(stops.size() - 1);
    const qsizetype stop = std::min(static_cast<qsizetype>(place), stops.size() - 2);
    return mixed(stops[stop], stops[stop + 1], place - static_cast<double>(stop));
}

ColourScale attentionScale(std::span<const float> weights) {
    ColourScale scale{.stops = {0x440154, 0x3B528B, 0x21918C, 0x5EC962, 0xFDE725}, .low = 1, .high = 0};
    for (const float weight : weights) {
        scale.low = std::fmin(scale.low, weight);
        scale.high = std::fmax(scale.high, weight);
    }
    return scale.low < 0 ? signedScale(weights, QColor(0xD0D0D0)) : scale;
}

ColourScale signedScale(std::span<const float> weights, const QColor& background) {
    const bool dark = background.lightness() < 128;
    double reach = 0;
    for (const float weight : weights)
        reach = std::fmax(reach, std::abs(weight));
    return {.stops = {seriesColour(0, dark), background, seriesColour(1, dark)}, .low = -reach, .high = reach};
}

QColor seriesColour(qsizetype index, bool dark) {
    constexpr std::array<QRgb, 5> onDark{0x56B4E9, 0xE69F00, 0x2CC29A, 0xCC79A7, 0xF0E442};
    return dark ? QColor(onDark.at(index % onDark.size())) : colourOfPerson(index);
}

QColor mixed(const QColor& from, const QColor& to, double share) {
    const auto channel = [&](int start, int end) { return qRound(start + share * (end - start)); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()), channel(from.blue(), to.blue())};
}

} // namespace kinelens
