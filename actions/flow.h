#pragma once

#include "core/jobs/job_context.h"
#include "importers/importer.h"

namespace kinelens {

struct FlowRequest {
    QStringList inputs; ///< Two pictures, or one video.
    QString output;     ///< For pictures a .flo or .png file, and for a video a folder.
    QString format;     ///< Of a folder: one of flowFormats(). The first unless given.
    double bound = 0;   ///< Of denseflow's images. The usual one unless given.
    int shortSide = 0;  ///< A video is scaled to this first, if it is given.
    bool overwrite = false;
};

QStringList flowFormats();

struct FlowResult {
    qsizetype pairs = 0;
    QSize size;
    double meanLength = 0;
};

/// TV-L1 between two pictures, or from each frame of a video to the next.
FlowResult writeFlow(const FlowRequest& request, JobContext& job);

} // namespace kinelens
