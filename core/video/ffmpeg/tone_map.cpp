#include "core/video/ffmpeg/tone_map.h"

namespace kinelens::ffmpeg {
namespace {

constexpr int levels = 4096;
using Table = std::array<float, levels>;

template <typename Function>
Table tableOf(const Function& function) {
    Table table{};
    for (int level = 0; level < levels; ++level)
        table[level] = static_cast<float>(function(level / (levels - 1.0)));
    return table;
}

/// Light, where BT.2408's white of 203 nits is 1. Hybrid log-gamma is as on a screen of 1,000 nits.
const Table& lightOf(HdrCurve curve) {
    constexpr double white = 203;
    static const Table perceptual = tableOf([](double signal) {
        const double root = std::pow(signal, 1 / 78.84375);
        return 10'000 / white *
               std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578);
    });
    static const Table hybrid = tableOf([](double signal) {
        const double scene =
            signal <= 0.5 ? signal * signal / 3 : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
        return 1000 / white * std::pow(scene, 1.2);
    });
    return curve == HdrCurve::Perceptual ? perceptual : hybrid;
}

} // namespace

QImage mapTones(const QImage& hdr, HdrCurve curve) {
    const Table& light = lightOf(curve);
    // By the square root of the light, so that the dark levels are fine enough.
    static const Table signal = tableOf([](double root) { return 255 * std::pow(root, 2 / 2.4) + 0.5; });
    QImage image(hdr.size(), QImage::Format_RGB32);
    for (int y = 0; y < hdr.height(); ++y)
        std::ranges::transform(
            std::span(reinterpret_cast<const QRgba64*>(hdr.constScanLine(y)), hdr.width()),
            reinterpret_cast<QRgb*>(image.scanLine(y)), [&](QRgba64 pixel) {
                const float r = light[pixel.red() / 16], g = light[pixel.green() / 16], b = light[pixel.blue() / 16];
                const std::array narrow{1.6605F * r - 0.5876F * g - 0.0728F * b,
                                        -0.1246F * r + 1.1329F * g - 0.0083F * b,
                                        -0.0182F * r - 0.1006F * g + 1.1187F * b};
                // Above a knee the brightest channel nears white and never reaches it, and the hue stays.
                constexpr float knee = 0.5F;
                const float brightest = std::max(std::ranges::max(narrow), knee), over = brightest - knee;
                const float scale = (knee + (1 - knee) * over / (over + 1 - knee)) / brightest;
                const auto byteOf = [&](float value) {
                    return static_cast<int>(
                        signal[static_cast<int>((levels - 1) * std::sqrt(std::clamp(scale * value, 0.0F, 1.0F)))]);
                };
                return qRgb(byteOf(narrow[0]), byteOf(narrow[1]), byteOf(narrow[2]));
            });
    return image;
}

} // namespace kinelens::ffmpeg
