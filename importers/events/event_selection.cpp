#include "importers/events/event_selection.h"

namespace kinelens {

EventSelection::EventSelection(const Stream& stream, const WriteOptions& options)
    : stream_(dynamic_cast<const EventStream&>(stream)), options_(options),
      crop_({}, stream_.sensor(options.upright ? EventStream::As::Shown : EventStream::As::Recorded)) {
    if (options.frame) {
        range_.begin = stream.frameTimes()[checkedFrame(stream, *options.frame)];
        range_.end = range_.begin + stream_.frameUs();
    }
    if (!options.crop) return;
    if (options.crop->isEmpty() || !crop_.contains(*options.crop))
        refuse(u"The crop does not lie within the sensor's %1 x %2 pixels."_s.arg(crop_.width()).arg(crop_.height()));
    crop_ = *options.crop;
}

bool EventSelection::covers(std::int64_t recordedUs) const {
    return recordedUs - stream_.startUs() >= range_.begin && recordedUs - stream_.startUs() < range_.end;
}

void EventSelection::forEachBlock(const std::function<void(const Events&)>& visit) const {
    NoiseFilter filter(NoiseSettings::fromJson(options_.filters), stream_, range_, EventStream::As::Recorded);
    qint64 count = 0;
    stream_.forEachBlock(range_, EventStream::As::Recorded, [&](Events& block) {
        if (options_.onRows) options_.onRows(std::ssize(block));
        filter.apply(block);
        if (options_.upright) stream_.makeUpright(block);
        if (options_.crop) {
            std::erase_if(block, [&](const Event& event) { return !crop_.contains(event.x, event.y); });
            for (Event& event : block) {
                event.x -= crop_.x();
                event.y -= crop_.y();
            }
        }
        count += std::ssize(block);
        if (!block.empty()) visit(block);
    });
    if (count == 0) fail(u"No event is left to write."_s);
}

std::vector<Trigger> EventSelection::triggers() const {
    std::vector<Trigger> all = stream_.triggers();
    std::erase_if(all, [&](const Trigger& trigger) { return !covers(trigger.t); });
    return all;
}

void EventSelection::forEachPicture(const std::function<void(const CameraFrame&)>& visit) const {
    const std::vector<std::int64_t> times = stream_.pictureTimes();
    for (qsizetype index = 0; index < std::ssize(times); ++index) {
        if (!covers(times[index])) continue;
        QImage picture = stream_.picture(index);
        if (options_.upright) picture = stream_.upright(picture);
        visit({times[index], options_.crop ? picture.copy(crop_) : picture});
    }
}

} // namespace kinelens
