#pragma once

#include "actions/import/find_files.h"

namespace kinelens {

/// Whether its name says that it lists recordings.
bool isListFile(const QString& path);

/// Takes splits, classes and intervals from the lists among the other files: train1K.txt and its like, UCF101's
/// trainlist01.txt and classInd.txt, HMDB51's CLASS_test_split1.txt and KTH's 00sequences.txt.
void applyListFiles(FoundFiles& found);

} // namespace kinelens
