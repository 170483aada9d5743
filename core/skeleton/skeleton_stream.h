#pragma once

#include "core/skeleton/corrections.h"

namespace kinelens {

class SkeletonStream final : public Stream {
public:
    explicit SkeletonStream(StoredStream stored);

    const std::vector<std::int64_t>& frameTimes() const override { return times_; }
    /// The joints' mean movement since the frame before, in metres.
    std::vector<float> activity(const JobContext& job) const override;
    std::vector<TimeRange> doubts(const JobContext& job) const override;
    /// From the front.
    QList<QImage> glimpses(QSize room, std::span<const qsizetype> frames) const override;
    std::shared_ptr<Stream> cut(Cut part) const override;

    /// The frames that start within the range, in metres and upright.
    Skeletons read(TimeRange range = {}) const;
    /// In the file's own axes and units, though with the corrections.
    RecordedSkeletons asRecorded(RowRange rows = {}) const;
    /// The frames that start within a range.
    RowRange framesWithin(TimeRange range) const;
    const QJsonObject& details() const { return details_; }

private:
    Skeletons readRows(RowRange rows) const;

    QJsonObject details_;
    ArrayReader arrays_;
    std::vector<std::int64_t> times_;
    std::vector<Correction> corrections_;
};

StreamKind skeletonKind();

} // namespace kinelens
