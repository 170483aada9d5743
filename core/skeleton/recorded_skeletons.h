#pragma once

#include "core/skeleton/picture_placing.h"
#include "core/skeleton/upright.h"
#include "core/streams/stream.h"

#include <QSize>

namespace kinelens {

inline constexpr auto skeletonKindName = "skeleton"_L1;

/// Skeletons as their file has them, which is how they are stored.
struct RecordedSkeletons {
    Skeletons skeletons;
    Array times;
    std::vector<float> confidence; ///< For each point, if the file gives it.
    float leastConfidence = 0;     ///< A point with this much or less counts as missing.
    Placement placement;
    QSize imageSize;                      ///< For pixel coordinates, if the file gives it.
    std::optional<Projection> projection; ///< Into that picture, for points in space.
    bool inPixels = false;                ///< Though they have a depth, x and y are the picture's.

    bool liesFlatInPicture() const { return skeletons.coordinates == 2 || inPixels; }

    /// Without the points that count as missing.
    Skeletons trusted() const;

    /// Throws if nobody appears in any frame.
    Recording toRecording() const;
    static RecordedSkeletons read(const QJsonObject& details, const ArrayReader& arrays, RowRange rows = {});
};

} // namespace kinelens
