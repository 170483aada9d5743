#pragma once

#include "actions/from_video/make_streams.h"

namespace kinelens {

class PoseNetworks;

inline constexpr auto poseRole = "pose"_L1;
inline constexpr int usualPosePeople = 4, mostPosePeople = 16;

struct PoseOptions {
    /// A file, or a name on Hugging Face. With none, the file that the project last used, or else the default.
    QString detector;
    QString estimator;
    int people = usualPosePeople; ///< The most who are followed at a time.

    /// With both named. Throws if a file is not there.
    PoseOptions settled(const Project& project) const;
};

/// Makes skeletons of videos, on any threads.
class PoseFinder {
public:
    /// Fetches the networks if need be. `videos` is how many there are to do at once.
    PoseFinder(const Project& project, const PoseOptions& options, qsizetype videos, JobContext& job);
    ~PoseFinder();

    /// None if nobody is in it.
    std::optional<Recording> find(const VideoStream& video, const FramesDone& onFrames);

private:
    std::unique_ptr<PoseNetworks> takeNetworks();

    PoseOptions options_;
    const JobContext& job_;
    QString detectorFile_, estimatorFile_;
    QString identity_;
    int threads_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<PoseNetworks>> idle_;
};

MadeStreams findPoses(const Project& project, const VideoChoice& choice, const PoseOptions& options, JobContext& job);
QString summaryOfPoses(const MadeStreams& made);

} // namespace kinelens
