#include "actions/demo/synthetic_events.h"

#include "actions/demo/synthetic_camera.h"
#include "core/base/random.h"
#include "core/events/event_recorder.h"
#include "core/events/event_sensor.h"

namespace kinelens {
namespace {

constexpr int side = 128;
constexpr double frameUs = 1e6 / 30;
constexpr float contrastStep = 28; ///< The change of brightness that makes one event.

} // namespace

Recording filmEvents(const Skeletons& performance, std::uint64_t seed) {
    Random random{seed};
    EventRecorder recorder;
    recorder.describe({side, side});
    EventSensor sensor({side, side}, contrastStep);
    for (qsizetype frame = 0; frame < performance.frames(); ++frame) {
        QImage image(side, side, QImage::Format_RGB32);
        image.fill(qRgb(30, 30, 30));
        drawBody(image, performance, frame, 0x909090, 0xF0F0F0);
        const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()), std::size_t{side} * side);
        const std::vector<float> levels(std::from_range, pixels | std::views::transform([](QRgb pixel) {
                                                             return static_cast<float>(qRed(pixel));
                                                         }));
        Events events = sensor.see(levels, qRound64(static_cast<double>(frame) * frameUs));
        const auto add = [&](std::size_t pixel, bool on, double share) {
            events.push_back({qRound64(std::max(0.0, static_cast<double>(frame) - 1 + share) * frameUs),
                              static_cast<std::uint16_t>(pixel % side), static_cast<std::uint16_t>(pixel / side), on});
        };
        for (int stray = 0; stray < (frame == 0 ? 1 : 12); ++stray) {
            const std::size_t pixel = random.below(pixels.size());
            const bool on = random.below(2) == 0;
            add(stray < 2 ? (stray == 0 ? 1300 : 14'700) : pixel, on, random.uniform());
        }
        std::ranges::stable_sort(events, {}, &Event::t);
        recorder.add(events);
    }
    return recorder.finish();
}

} // namespace kinelens
