#include "core/events/event_pictures.h"

namespace kinelens {
namespace {

class Canvas {
public:
    explicit Canvas(PictureSize size) {
        while (size.sensor.width() >> shift_ > std::max(1, size.room.width()) ||
               size.sensor.height() >> shift_ > std::max(1, size.room.height()))
            ++shift_;
        size_ = {((size.sensor.width() - 1) >> shift_) + 1, ((size.sensor.height() - 1) >> shift_) + 1};
    }

    std::size_t pixels() const { return static_cast<std::size_t>(size_.width()) * size_.height(); }
    std::size_t placeOf(const Event& event) const { return (event.y >> shift_) * size_.width() + (event.x >> shift_); }

    /// `strength(place)` goes from -1 for OFF to 1 for ON.
    template <typename Strength>
    QImage paint(const PolarityColours& colours, const Strength& strength) const {
        QImage image(size_, QImage::Format_RGB32);
        const std::span pixels(reinterpret_cast<QRgb*>(image.bits()), this->pixels());
        const QRgb from = colours.background.rgb(), off = colours.off.rgb(), on = colours.on.rgb();
        for (std::size_t place = 0; place < pixels.size(); ++place) {
            const float value = strength(place);
            const auto channel = [&](int (*of)(QRgb)) {
                return of(from) +
                       static_cast<int>(std::abs(value) * static_cast<float>(of(value > 0 ? on : off) - of(from)));
            };
            pixels[place] = value == 0 ? from : qRgb(channel(qRed), channel(qGreen), channel(qBlue));
        }
        return image;
    }

private:
    int shift_ = 0;
    QSize size_;
};

} // namespace

CountPicture::CountPicture(PictureSize size) : size_(size), counts_(Canvas(size).pixels()) {}

void CountPicture::add(std::span<const Event> events) {
    const Canvas canvas(size_);
    for (const Event& event : events)
        ++counts_[canvas.placeOf(event)][event.on];
}

int CountPicture::fullCount() const {
    std::vector<int> fired;
    for (const auto [off, on] : counts_)
        if (off + on > 0) fired.push_back(off + on);
    const auto high = fired.begin() + std::ssize(fired) * 9 / 10;
    std::ranges::nth_element(fired, high);
    return fired.empty() ? 1 : *high;
}

QImage CountPicture::paint(const PolarityColours& colours, int fullCount) const {
    return Canvas(size_).paint(colours, [&, full = static_cast<float>(fullCount)](std::size_t place) {
        const auto [off, on] = counts_[place];
        return std::min(1.0F, static_cast<float>(off + on) / full) * (on >= off ? 1.0F : -1.0F);
    });
}

QImage timeSurface(std::span<const Event> events, qint64 nowUs, qint64 decayUs, PictureSize size,
                   const PolarityColours& colours) {
    const Canvas canvas(size);
    std::vector<const Event*> latest(canvas.pixels());
    for (const Event& event : events)
        latest[canvas.placeOf(event)] = &event;
    return canvas.paint(colours, [&](std::size_t place) {
        const Event* event = latest[place];
        if (event == nullptr) return 0.0F;
        return std::exp(static_cast<float>(std::min<qint64>(0, event->t - nowUs)) / static_cast<float>(decayUs)) *
               (event->on != 0 ? 1.0F : -1.0F);
    });
}

} // namespace kinelens
