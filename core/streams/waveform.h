#pragma once

#include "core/streams/stream.h"

namespace kinelens {

inline constexpr qint64 waveformStepUs = 5000;

/// The loudest sample, from 0 to 1, in each step of a stream's sound. Empty if it has none.
std::vector<float> waveformOf(const Stream& stream, qint64 durationUs, const JobContext& job);

} // namespace kinelens
