#pragma once

#include "importers/containers/nd_array.h"
#include "importers/skeleton/capture.h"

namespace kinelens {

// An array's axes are named N for clips, M for people, T for frames, V for joints and C for coordinates.

/// Throws UsageError unless the letters name T, V and C, and no axis twice.
void checkAxes(const QString& axes);

/// The array as N, M, T, V, C. Without `axes` their order is judged from its shape. Throws if no skeleton has that.
NdArray inStandardOrder(NdArray array, const QString& axes);

/// From M, T, V, C. A fourth coordinate is a confidence, as is a third that lies within 0 to 1 beside pixels.
Capture captureOfArray(const NdArray& poses, const std::optional<NdArray>& confidence = {});

} // namespace kinelens
