#pragma once

#include <QMap>
#include <QString>

namespace kinelens {

/// The contents of each file in a zip archive whose name has this suffix, by the rest of its name. More than 8 GB in
/// all is refused.
QMap<QString, QByteArray> readZip(const QString& path, const QString& suffix);
void writeZip(const QString& path, const QMap<QString, QByteArray>& files);
/// Only their names.
QStringList listZip(const QString& path, const QString& suffix);

} // namespace kinelens
