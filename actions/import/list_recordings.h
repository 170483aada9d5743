#pragma once

#include "actions/import/find_files.h"

namespace kinelens {

/// Adds the recordings within files that importers have claimed, and the problems of those that cannot be listed.
void listRecordings(QList<FoundFile> claimed, const ReadOptions& options, FoundFiles& found, JobContext& job);

/// Where files leave their layout or their way up unsaid, judges it once from a sample of them. One clip of somebody
/// lying down would be judged wrongly by itself.
void judgeTogether(FoundFiles& found, JobContext& job);

/// "Judged from the values: the layout is coco-17 and -y points up."
QString describeJudgements(const QMap<QString, QString>& judged);

} // namespace kinelens
