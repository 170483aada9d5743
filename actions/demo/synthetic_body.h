#pragma once

#include <QVector3D>

#include <array>
#include <vector>

namespace kinelens {

/// Positions are in metres from the pelvis, for a body of average size: x to its right, y up, z forwards.
struct HandPosture {
    QVector3D wrist;
    QVector3D pointing; ///< From the wrist to the fingertips.
    float thumb = 0;    ///< How far the thumb is lifted, from -1 to 1.
};

/// The few numbers from which a whole pose follows.
struct Posture {
    float seated = 0; ///< From 0 to 1.
    float leanDegrees = 0;
    float nodDegrees = 0;
    std::array<HandPosture, 2> hands; ///< The other hand, then the leading one.
};

Posture blend(const Posture& from, const Posture& to, float share);

/// The 25 joints of the Kinect v2 layout, standing on y = 0 and facing -z. Elbows and knees follow from the wrists and
/// ankles, so bones keep their lengths.
std::vector<QVector3D> jointsOf(Posture posture, bool leftHanded);

} // namespace kinelens
