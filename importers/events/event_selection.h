#pragma once

#include "core/events/noise_filters.h"
#include "importers/exporter.h"

namespace kinelens {

/// What a writer is to write of an event recording. Times are as recorded.
class EventSelection {
public:
    /// Throws UsageError if the options do not fit the stream.
    EventSelection(const Stream& stream, const WriteOptions& options);

    /// The crop's, whose corner becomes pixel 0, 0.
    QSize sensor() const { return crop_.size(); }
    /// Never with an empty block. Throws if there is no other.
    void forEachBlock(const std::function<void(const Events&)>& visit) const;
    std::vector<Trigger> triggers() const;
    bool hasPictures() const { return !stream_.pictureTimes().empty(); }
    void forEachPicture(const std::function<void(const CameraFrame&)>& visit) const;

private:
    bool covers(std::int64_t recordedUs) const;

    const EventStream& stream_;
    WriteOptions options_;
    TimeRange range_;
    QRect crop_;
};

} // namespace kinelens
