#pragma once

#include "actions/from_video/pose.h"
#include "models/pose/tracks.h"
#include "tests/support/synthetic_project.h"
#include "tests/support/tracked_people.h"
#include "tests/support/video_files.h"

namespace kinelens::testing {

/// The clip "walk": 50 synthetic frames of 64 x 48, with tracks as if they had been estimated. Person 1 stands on the
/// left, and is lost in the frames 20 to 24. On the right stands person 2 until frame 29, and 3 lower down from 35 on.
inline Project projectWithTracks(const QString& folder) {
    Project project = Project::openOrCreate(folder + u"/project"_s);
    importPaths(project, {putVideo(folder + u"/walk.mp4"_s, 50, {})});
    std::vector<Sighting> sightings;
    for (int frame = 0; frame < 50; ++frame) {
        if (frame < 20 || frame >= 25) sightings.push_back(figureAt(frame, frame < 20 ? 0.25F : 0.28F));
        if (frame < 30) sightings.push_back(figureAt(frame, 0.75F, 0.15F, 0));
        if (frame >= 35) sightings.push_back(figureAt(frame, 0.75F, 0.55F, 1));
    }
    JobContext job;
    makeStreams(project, {},
                {.role = poseRole,
                 .make =
                     [&](const VideoStream& video, const FramesDone&) {
                         return joinIntoTracks(sightings, video.frameTimes(), video.shape())
                             .transform(&RecordedSkeletons::toRecording);
                     }},
                job);
    return project;
}

} // namespace kinelens::testing
