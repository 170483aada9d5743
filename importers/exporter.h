#pragma once

#include "core/streams/stream.h"

namespace kinelens {

struct WriteOptions {
    std::optional<qsizetype> frame; ///< One alone, from 0. A picture shows the middle one unless told.
    bool doubtfulAsMissing = false; ///< For a format with no place for confidences. Otherwise values are as stored.
};

/// Writes one stream as one file.
struct Exporter {
    QString name; ///< The file's suffix.
    QString kind;
    std::function<QByteArray(const Stream&, const WriteOptions&)> write;
};

Registry<Exporter>& exporters();

} // namespace kinelens
