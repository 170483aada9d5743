#pragma once

#include "importers/skeleton/capture.h"

namespace kinelens {

/// One pose in one frame.
struct Detection {
    double frame = 0; ///< Its number.
    QString id;       ///< Empty where the file does not track people.
    std::vector<QVector3D> points;
    std::vector<float> confidence; ///< Empty, or one for each point.

    /// From each joint's coordinates and then its confidence, one joint after another. Zeros are missing joints.
    static Detection fromKeypoints(std::span<const float> values, int coordinates = 2);
};

/// The last number in an image's name, before its extension.
std::optional<double> frameNumberIn(const QString& imageName);

/// Gives each person one place through the clip: by their id or else by following them from frame to frame.
/// `frames` are those that the file has, with or without anybody in them, beside those of the detections.
Capture followPeople(std::vector<Detection> detections, const Layout& layout, int coordinates,
                     std::vector<double> frames = {});

} // namespace kinelens
