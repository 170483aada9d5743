#pragma once

#include "actions/import/find_files.h"

// Labels and splits that come beside the recordings. Neither replaces a class that a file already has.

namespace kinelens {

/// From folders such as train/CLASS and test/CLASS, where both sides are there.
void applyFolderTrees(FoundFiles& found);

/// From files such as train1K.txt, whose lines name the recordings beside them, and perhaps their classes.
void applyListFiles(FoundFiles& found);

/// Gives each event recording the sheet beside it. Sheets are no recordings, and leave the list.
void applyIntervalSheets(FoundFiles& found);

} // namespace kinelens
