#pragma once

#include "core/store/project.h"
#include "core/video/video_stream.h"

namespace kinelens {

/// Which videos get a stream that is worked out from them.
struct VideoChoice {
    QString where;
    bool again = false; ///< Also those that have one, which is replaced.
    QString first;      ///< A clip that should not wait for the others.
};

using FramesDone = std::function<void(qint64 more)>;

struct StreamMaker {
    QString role; ///< For a clip's first video. Those of others are followed by the video's.
    QString stage;
    /// Called once, if there is anything to do, with the count of videos.
    std::function<void(qsizetype videos)> prepare;
    /// On several threads at once. None if the video has nothing to give.
    std::function<std::optional<Recording>(const VideoStream&, const FramesDone&)> make;
};

struct MadeStreams {
    qsizetype made = 0;
    qsizetype alreadyThere = 0;
    qint64 frames = 0; ///< Of the videos that were gone through.
    QStringList empty; ///< Clips.
    QStringList problems;

    /// Such as ("Found skeletons in", "Nobody is in").
    QString summary(const QString& madeWords, const QString& emptyWords) const;
};

struct ChosenVideo {
    const Clip* clip;
    const StreamInfo* video;
    QString role;
    const StreamInfo* earlier; ///< What has that role now, or null.
};

/// With those that have their stream already. Throws if there is no video at all.
QList<ChosenVideo> chooseVideos(const Catalog& catalog, const VideoChoice& choice, const QString& role);

/// Each stream is stored as soon as it is made, so the work goes on from wherever it was stopped.
MadeStreams makeStreams(const Project& project, const VideoChoice& choice, const StreamMaker& maker, JobContext& job);

/// The details of the latest stream that was made in this role. Empty if there is none.
QJsonObject lastMadeAs(const Project& project, const QString& role);

} // namespace kinelens
