#pragma once

#include "actions/findings/study.h"
#include "viz/scene.h"

namespace kinelens {

struct RenderRequest {
    QStringList clips;        ///< Side by side, and in step.
    QStringList views;        ///< Of each. By default, that of what the run looks at, or of its first stream.
    StudyRequest study;       ///< With a run, its explanation colours them.
    bool withNearest = false; ///< Adds the nearest correct clips of the first one's label and prediction.
    Overlays overlays;
    std::optional<qint64> frame; ///< Of the first clip. By default the middle one.
    QSize size;                  ///< Of each view.
    QString path;                ///< A .png or an .mp4 file.
};

/// It needs OpenGL, and no display.
void renderClips(const Project& project, const Catalog& catalog, const RenderRequest& request, JobContext& job);

QStringList viewNames();

} // namespace kinelens
