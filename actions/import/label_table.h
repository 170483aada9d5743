#pragma once

#include "actions/import/find_files.h"

namespace kinelens {

/// Reads the files of annotations that were found, and the one that the request names. The labels in those take the
/// place of the ones that the recordings' names gave.
void readAnnotations(FoundFiles& found, const ImportRequest& request, JobContext& job);

} // namespace kinelens
