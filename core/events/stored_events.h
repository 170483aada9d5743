#pragma once

// How an event recording is stored. docs/project-format.md describes the same.

#include "core/text.h"

namespace kinelens {

inline constexpr auto eventsKindName = "events"_L1;

namespace stored {

inline constexpr const char* t = "t";
inline constexpr const char* x = "x";
inline constexpr const char* y = "y";
inline constexpr const char* p = "p";
/// The first row of each frame of the stream's clock, and then the number of rows.
inline constexpr const char* frameRows = "frame_rows";
inline constexpr const char* triggers = "triggers";
inline constexpr const char* pictures = "pictures";
inline constexpr const char* pictureTimes = "picture_times";

} // namespace stored
} // namespace kinelens
