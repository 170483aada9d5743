#pragma once

#include "core/base/random.h"
#include "core/skeleton/skeletons.h"

namespace kinelens {

struct Normalisation {
    enum class Align : quint8 { None, Facing, Body };

    bool centreEachFrame = false;
    Align align = Align::None;
    bool resize = false;
};

/// Puts the first person's spine at the origin and, if asked, turns everybody by that person's body and scales them.
/// Every frame must show somebody.
void normalise(Skeletons& skeletons, const Normalisation& how);

inline constexpr float secondViewDegrees = 60;

/// The paper's affine transform: a turn about the vertical or, in 2D, within the picture.
void turnToSecondView(Skeletons& skeletons);

struct TimeSampling {
    qsizetype frames = 0;
    bool repeat = false;   ///< Loop a short clip at its own speed, instead of stretching it.
    double leastShare = 1; ///< Training sees a random span of at least this share of the clip.
    double warp = 0;       ///< In training the pace changes along the span, by up to this share at each end.
};

/// Where in a clip of `available` frames each input frame lies. With `random`, they vary for training.
std::vector<double> samplePositions(qsizetype available, const TimeSampling& how, Random* random);

/// Interpolates between frames.
Skeletons resample(const Skeletons& skeletons, const std::vector<double>& positions);

struct Distortion {
    double rotateDegrees = 0;
    double tiltDegrees = 0;
    double stretch = 0;
    double jitterMetres = 0;
};

/// Another body, seen from another side.
void distort(Skeletons& skeletons, const Distortion& most, Random& random);

/// Where the first person's centre is in each frame.
std::vector<QVector3D> pathOf(const Skeletons& skeletons);

void subtractPath(Skeletons& skeletons, const std::vector<QVector3D>& path);

/// Puts the path in place of the first person's root joint, which says little once the path is taken out.
void carryPath(Skeletons& skeletons, const std::vector<QVector3D>& path);

/// Each joint less its parent. The root becomes zero.
Skeletons bonesOf(const Skeletons& skeletons);

/// The next frame less this one. The last becomes zero.
Skeletons motionOf(const Skeletons& skeletons);

} // namespace kinelens
