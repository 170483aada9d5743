#pragma once

#include "core/catalog.h"
#include "importers/events/interval_sheet.h"

namespace kinelens {

/// A row of a sheet, and the clip that it becomes so that it can be trained on.
struct Excerpt {
    QString id;
    QString className;
    TimeRange span;
    StreamInfo stream;
};

/// `clip` has the intervals that were imported before. Throws if the sheet does not fit the recording, or
/// contradicts those.
QList<Excerpt> excerptsOf(QList<SheetRow> sheet, const Clip& clip, const StreamInfo& whole, const Catalog& catalog);

} // namespace kinelens
