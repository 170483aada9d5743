#pragma once

#include <QStringList>

namespace kinelens {

using namespace Qt::StringLiterals;

/// "1 clip", "1,484 clips". Give `plural` where adding an s is wrong.
QString counted(qint64 count, const QString& noun, const QString& plural = {});

/// "89.4%"
QString percent(double share);

/// "45 s", "6 min 10 s", "2 h 5 min"
QString duration(double seconds);

/// Text as one field of a CSV file. One that a spreadsheet would run as a formula gets an apostrophe first.
QString csvField(const QString& text);
/// Such fields with commas between, and the line's end.
QString csvLine(QStringList fields);

/// The first few, and how many more there are.
QString someOf(const QStringList& items, qsizetype most = 5);

QString inQuotes(const QString& text);

/// Orders "clip 2" before "clip 10".
bool naturalLess(const QString& left, const QString& right);
/// Each text's place in that order. For many, it is several times as fast as sorting by comparisons.
std::vector<qsizetype> naturalRanks(const QStringList& texts);

} // namespace kinelens
