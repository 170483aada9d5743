#pragma once

#include "core/split.h"
#include "core/store/project.h"

namespace kinelens {

Catalog loadCatalog(const Project& project);
/// Only the classes, and the clips' ids and labels.
Catalog loadLabels(const Project& project);
/// One clip's, with their corrections.
QList<StreamInfo> loadStreams(const Project& project, const QString& clipId);

// These add what is missing, and leave what is there as it is.
void addClip(const Project& project, const QString& id, const QVariantMap& attributes);
void addStream(const Project& project, const QString& clipId, const StreamInfo& stream);
void addToSplit(const Project& project, const Split& split);

/// One that was worked out from a video, in place of an earlier one of its role.
void addMadeStream(const Project& project, const QString& clipId, const StreamInfo& stream);
/// Gives a stream that is there another source and details, as when its file has moved.
void relinkStream(const Project& project, const QString& clipId, const StreamInfo& stream);
/// Puts each stream whose frames are only numbered on the clock of its clip's video, unless it has been placed.
void alignUntimedStreams(const Project& project);

/// In the order in which they were added.
QList<Split> loadSplits(const Project& project);
QStringList loadSplitNames(const Project& project);

} // namespace kinelens
