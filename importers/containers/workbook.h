#pragma once

#include <QStringList>

namespace kinelens {

/// Each visible sheet of an .xlsx file, as text with tabs between its fields. A cell that shows a time of day or
/// a duration gives H:MM:SS.s.
QList<QByteArray> readWorkbook(const QString& path);

/// One sheet. The cells of `numberColumns` are numbers below the first row, and all others are text.
void writeWorkbook(const QString& path, const QList<QStringList>& rows, const QList<qsizetype>& numberColumns);

} // namespace kinelens
