#pragma once

#include "actions/import/import.h"

namespace kinelens {

/// Adds the labels, attributes and intervals of the files of annotations that the project lacks, a file in each
/// transaction. Labels and intervals that people have changed stay as they are.
void importAnnotations(const Project& project, const FoundFiles& found, ImportResult& result, JobContext& job);

/// Adds those of a file's intervals that the clip neither has nor ever had, and returns them. The labels that it is
/// given are classes' names. `framesPerSecond` is for frames of a clip that has no recording.
QList<Interval> addImportedIntervals(const Project& project, const Clip& clip, QList<Interval> intervals,
                                     bool namesTiers = false, double framesPerSecond = 0);

} // namespace kinelens
