#pragma once

#include "core/change.h"
#include "core/jobs/job_context.h"
#include "core/store/project.h"

namespace kinelens {

enum class AlignBy : quint8 { Motion, Triggers };

struct Alignment {
    StreamInfo placed;
    QString evidence;
};

/// The clip's streams but for the one that its frames are counted in. That one stays where it is, so that intervals
/// stay on the frames on which they were marked.
QList<StreamInfo> movableStreams(const Clip& clip);
/// With no role, the only one. Throws if there is no such stream.
StreamInfo movableStream(const Clip& clip, const QString& role);

/// Where a movable stream belongs on its clip's clock. Throws if the evidence is too weak to say.
Alignment findAlignment(const Project& project, const Clip& clip, const QString& role, AlignBy by, JobContext& job);

} // namespace kinelens
