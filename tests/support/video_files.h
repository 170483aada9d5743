#pragma once

#include "actions/import/import.h"
#include "core/base/random.h"
#include "core/store/safetensors.h"
#include "core/video/video_stream.h"
#include "tests/support/test_support.h"

namespace kinelens::testing {

/// A smooth synthetic texture, moved by any part of a pixel.
inline QImage texture(QSize size, QPointF shift = {}, std::uint64_t seed = 0) {
    Random random{seed};
    std::array<std::array<double, 3>, 12> waves{};
    for (auto& wave : waves)
        wave = {random.uniform(-0.5, 0.5), random.uniform(-0.5, 0.5), random.uniform(0, 6)};
    QImage image(size, QImage::Format_Grayscale8);
    for (int y = 0; y < size.height(); ++y)
        for (int x = 0; x < size.width(); ++x) {
            double value = 128;
            for (double slower = 1; const auto& [across, down, phase] : waves)
                value += 14 * std::sin((across * (x - shift.x()) + down * (y - shift.y())) / (slower *= 1.15) + phase);
            image.scanLine(y)[x] = std::clamp(qRound(value), 0, 255);
        }
    return image;
}

/// A video of that texture, sliding by `step` in each frame.
inline QString putVideo(const QString& path, qsizetype frames = 6, QPointF step = {1, 0}, std::uint64_t seed = 0,
                        int framesPerSecond = 25) {
    return put(path, loadCodecs().encode(frames, framesPerSecond, [&](qsizetype frame) {
        return texture({64, 48}, step * static_cast<double>(frame), seed);
    }));
}

inline std::shared_ptr<const VideoStream> videoAt(const QString& path) {
    return openStream(readRecording(path).recording)->shareAs<VideoStream>();
}

/// Of the red values, from 0 to 255.
inline double meanDifference(const QImage& one, const QImage& other) {
    if (one.size() != other.size()) return 255;
    double sum = 0;
    for (int y = 0; y < one.height(); ++y)
        for (int x = 0; x < one.width(); ++x)
            sum += std::abs(qRed(one.pixel(x, y)) - qRed(other.pixel(x, y)));
    return sum / one.width() / one.height();
}

/// A ZFNet that was trained here, under torchvision's names. Returns the path.
inline QString putAsZfNet(const QString& path, const NamedArrays& own) {
    TensorFile published;
    for (const std::string part : {".weight", ".bias"}) {
        for (int index = 1; const int place : {0, 3, 6, 8, 10})
            published.arrays["features." + std::to_string(place) + part] =
                own.at("backbone.conv" + std::to_string(index++) + part);
        published.arrays["classifier.1" + part] = own.at("backbone.fc6" + part);
    }
    writeSafetensors(path, published);
    return path;
}

} // namespace kinelens::testing
