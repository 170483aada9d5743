#pragma once

#include "core/store/project.h"

namespace kinelens {

/// A new project in an empty folder, which needs nothing outside it: these clips with the streams that they list,
/// videos included, and their labels and splits. It has all classes, but no runs and no history.
Project copyPart(const Project& project, const QList<Clip>& clips, const QString& folder, JobContext& job);

} // namespace kinelens
