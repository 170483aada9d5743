#include "core/flow/flow_pictures.h"

#include <numbers>

namespace kinelens {
namespace {

/// Middlebury's order and spacing of hues, in which equal turns look about equally different.
QRgb colourOf(FlowField::Step step, float reach) {
    struct Stop {
        float place;
        std::array<float, 3> colour;
    };
    constexpr std::array<Stop, 7> stops{{{0, {1, 0, 0}},
                                         {15, {1, 1, 0}},
                                         {21, {0, 1, 0}},
                                         {25, {0, 1, 1}},
                                         {36, {0, 0, 1}},
                                         {49, {1, 0, 1}},
                                         {55, {1, 0, 0}}}};
    if (!step.isKnown()) return qRgb(0, 0, 0);
    const float place = stops.back().place * (0.5F + std::atan2(-step.v, -step.u) * std::numbers::inv_pi_v<float> / 2);
    const Stop* to = std::ranges::lower_bound(stops.begin() + 1, stops.end() - 1, place, {}, &Stop::place);
    const Stop* from = to - 1;
    const float share = (place - from->place) / (to->place - from->place),
                strength = std::min(1.0F, step.length() / reach);
    const auto channel = [&](int index) {
        return qRound(255 * (1 - strength * (1 - std::lerp(from->colour[index], to->colour[index], share))));
    };
    return qRgb(channel(0), channel(1), channel(2));
}

} // namespace

QImage colourWheel(const FlowField& flow, float reach) {
    QImage image(flow.width, flow.height, QImage::Format_RGB32);
    std::ranges::transform(flow.steps, reinterpret_cast<QRgb*>(image.bits()),
                           [&](FlowField::Step step) { return colourOf(step, reach); });
    return image;
}

QImage colourWheelKey(int side) {
    QImage image(side, side, QImage::Format_ARGB32);
    const float radius = static_cast<float>(side - 1) / 2;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) {
            const FlowField::Step step{static_cast<float>(x) - radius, static_cast<float>(y) - radius};
            const QRgb colour = colourOf(step, radius);
            image.setPixel(x, y,
                           qRgba(qRed(colour), qGreen(colour), qBlue(colour),
                                 qRound(255 * std::clamp(radius + 0.5F - step.length(), 0.0F, 1.0F))));
        }
    return image;
}

float usualReach(const FlowField& flow) {
    std::vector<float> lengths;
    lengths.reserve(flow.steps.size());
    for (const FlowField::Step step : flow.steps)
        lengths.push_back(step.orStill().length());
    const auto high = lengths.begin() + std::ssize(lengths) * 99 / 100;
    std::ranges::nth_element(lengths, high);
    return std::max(*high, 0.5F);
}

} // namespace kinelens
