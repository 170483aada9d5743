#pragma once

#include "importers/exporter.h"

namespace kinelens {

/// The columns t, x, y and p, under that header.
void writeEventCsv(const Stream& stream, const WriteOptions& options, const QString& path);
/// A table of those four, as 64-bit integers.
void writeEventNpy(const Stream& stream, const WriteOptions& options, const QString& path);
/// A list of each under /events, with the sensor's size, the triggers and the frames.
void writeEventHdf5(const Stream& stream, const WriteOptions& options, const QString& path);
void writeAedat4(const Stream& stream, const WriteOptions& options, const QString& path);
/// The count image, upright.
void writeEventPicture(const Stream& stream, const WriteOptions& options, const QString& path);

} // namespace kinelens
