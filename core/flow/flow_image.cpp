#include "core/flow/flow_image.h"

namespace kinelens {
namespace {

/// Where a pixel of the image lies between two of the flow's.
struct Between {
    int first, second;
    float share;
};

std::vector<Between> placesAlong(double start, double length, int count, int available) {
    std::vector<Between> places;
    for (int index = 0; index < count; ++index) {
        const double place =
            std::clamp(available * (start + length * (index + 0.5) / count) - 0.5, 0.0, available - 1.0);
        const int first = static_cast<int>(place);
        places.push_back({first, std::min(first + 1, available - 1), static_cast<float>(place - first)});
    }
    return places;
}

FlowField::Step mix(FlowField::Step from, FlowField::Step to, float share) {
    return {from.u + share * (to.u - from.u), from.v + share * (to.v - from.v)};
}

} // namespace

void paintFlowImage(const FlowField& flow, float scale, PictureCrop crop, QImage& image) {
    const float gain = 16 * scale;
    std::vector<Between> columns = placesAlong(crop.area.left(), crop.area.width(), image.width(), flow.width);
    if (crop.mirrored) std::ranges::reverse(columns);
    const std::vector<Between> rows = placesAlong(crop.area.top(), crop.area.height(), image.height(), flow.height);
    const auto byteOf = [](float value) { return static_cast<uchar>(std::clamp(value + 128.5F, 0.0F, 255.0F)); };
    for (int y = 0; y < image.height(); ++y) {
        uchar* pixel = image.scanLine(y);
        for (const auto [left, right, across] : columns) {
            const auto along = [&](int row) {
                return mix(flow.at(left, row).orStill(), flow.at(right, row).orStill(), across);
            };
            const FlowField::Step seen = mix(along(rows[y].first), along(rows[y].second), rows[y].share);
            *pixel++ = byteOf((crop.mirrored ? -gain : gain) * seen.u);
            *pixel++ = byteOf(gain * seen.v);
            *pixel++ = byteOf(gain * seen.length());
        }
    }
}

} // namespace kinelens
