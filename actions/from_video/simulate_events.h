#pragma once

#include "actions/from_video/make_streams.h"
#include "core/streams/read_context.h"

namespace kinelens {

inline constexpr auto simulatedRole = "simulated-events"_L1;

struct SimulatedCamera {
    double threshold = 0.2; ///< The change in the logarithm of brightness that makes an event.
    int shortSide = 128;    ///< Of the sensor. A smaller video keeps its size.

    /// The one that made a stream with these details.
    static SimulatedCamera of(const QJsonObject& details);
    /// Throws UsageError unless it can be simulated.
    void check() const;
    /// None if nothing in the video changes enough.
    std::optional<Recording> film(const VideoStream& video, const FramesDone& onFrames,
                                  const ReadContext& context = {}) const;
};

MadeStreams simulateEvents(const Project& project, const VideoChoice& choice, SimulatedCamera camera, JobContext& job);
QString summaryOfSimulation(const MadeStreams& made);

} // namespace kinelens
