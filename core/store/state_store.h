#pragma once

// How things are now. People's changes go through edit_store.h, which also keeps how they came to be so.

#include "core/change.h"
#include "core/store/project.h"

namespace kinelens {

/// The thing that the change names, as it is.
Change currentState(const Project& project, const Change& thing);
/// Throws, having written nothing, if the project cannot be so.
void storeState(const Project& project, const Change& change, Origin origin);

/// With those that were merged into others.
QList<ActionClass> loadClasses(const Project& project);
/// All fields, proposals, remarks or disputes, oldest first.
Changes loadStates(const Project& project, Topic topic);
QList<Field> loadFields(const Project& project);

/// Calls `visit` with each interval's clip and the interval, in the order of their starts.
void forEachInterval(const Project& project, const std::function<void(const QString& clip, Interval)>& visit);
QList<Interval> loadIntervals(const Project& project, const QString& clipId);
/// Whether any interval has awaitedFrames.
bool awaitsFrames(const Project& project);

} // namespace kinelens
