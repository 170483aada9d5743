#pragma once

#include "importers/importer.h"

namespace kinelens {

/// A labelled span, on the clock of the recording as its file has it.
struct SheetRow {
    QString className;
    qint64 beginUs = 0;
    qint64 endUs = 0;
};

/// Where DVS Gesture keeps the sheet of a recording.
QString intervalSheetOf(const QString& recordingPath);

/// A table with the columns class, startTime_usec and endTime_usec.
QList<SheetRow> readIntervalSheet(const QString& path);

} // namespace kinelens
