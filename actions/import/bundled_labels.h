#pragma once

#include "actions/import/find_files.h"

// Labels and splits that come beside the recordings. None replaces a class that a file already has, unless it says so.

namespace kinelens {

/// From folders such as train/CLASS and test/CLASS, where both sides are there.
void applyFolderTrees(FoundFiles& found);

/// Whether it is video or flow.
bool showsPictures(const FoundFile& file);

/// Videos that lie in several folders take those folders' names.
void applyClassFolders(FoundFiles& found);

/// Gives each event recording the sheet beside it. Sheets are no recordings, and leave the list.
void applyIntervalSheets(FoundFiles& found);

/// The side of a split that a file's or a folder's name stands for.
std::optional<Part> partIn(const QString& name);
/// The split that such folders, or lists without a number, make.
inline constexpr auto bundledSplitName = "train-test"_L1;

} // namespace kinelens
