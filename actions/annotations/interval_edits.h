#pragma once

#include "actions/label.h"

namespace kinelens {

/// Throws if the clip has none of that id.
Interval storedInterval(const Project& project, const QString& clipId, const QString& id);

/// Adds the interval, under its own id, with the class of that name.
Changes markChanges(const Project& project, const QString& clipId, Interval interval, const QString& className);
/// A person who gives a proposal a class thereby accepts it.
Changes relabelChanges(const Project& project, const QString& clipId, const QString& id, const QString& className);
Changes alterChanges(const Project& project, const QString& clipId, const QString& id,
                     const std::function<void(Interval&)>& alter);
/// The later half is a copy, with `newId`.
Changes splitChanges(const Project& project, const QString& clipId, const QString& id, qint64 timeUs,
                     const QString& newId);
/// It takes in the next one of its tier and person, with that one's note and fields. Both must be of one class.
Changes joinChanges(const Project& project, const QString& clipId, const QString& id);

} // namespace kinelens
