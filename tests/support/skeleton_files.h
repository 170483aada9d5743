#pragma once

#include "actions/import/import.h"
#include "core/skeleton/skeleton_stream.h"
#include "tests/support/test_support.h"

namespace kinelens::testing {

/// Not put(), which waits for the disk.
inline QString putQuickly(const QString& path, const QByteArray& contents) {
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(contents) < 0) fail(file.errorString());
    return path;
}

/// In metres, and upright.
inline Skeletons skeletonsOf(Recording recording) {
    return dynamic_cast<const SkeletonStream&>(*openStream(std::move(recording))).read();
}

inline Skeletons asStored(Recording recording) {
    return dynamic_cast<const SkeletonStream&>(*openStream(std::move(recording))).asRecorded().trusted();
}

/// Infinite unless the same joints are missing from both.
inline float largestDistance(const Skeletons& one, const Skeletons& other) {
    if (!std::ranges::equal(one.points, other.points, {}, isPresent, isPresent))
        return std::numeric_limits<float>::infinity();
    float largest = 0;
    for (std::size_t at = 0; at < one.points.size(); ++at)
        largest = std::fmax(largest, one.points[at].distanceToPoint(other.points[at]));
    return largest;
}

/// Writes files of its own, and reads them back.
class ScratchFiles {
protected:
    Recording read(const QString& name, const QByteArray& contents, const ReadOptions& options = {}) const {
        return readRecording(putQuickly(folder_.filePath(name), contents), options).recording;
    }

    QString error(const QString& name, const QByteArray& contents, const ReadOptions& options = {}) const {
        return errorOf([&] { read(name, contents, options); });
    }

    QTemporaryDir folder_;
};

} // namespace kinelens::testing
